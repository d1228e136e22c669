import { expect, test } from 'vitest'
import { planText } from './plan'

/** Each task's arms, such as "+a-b" for "a holds and b does not", with "." for a task that is on none. */
function armsOf(text) {
  const letter = (id) => 'abc'[Number(id.slice(1)) - 1]
  return planText(text)
    .tasks.map(
      ({ when }) =>
        when?.map(({ condition, holds }) => (holds ? '+' : '-') + letter(condition)).join('') ?? '.',
    )
    .join(' ')
}

test.each([
  ['If it is malicious, block it. Otherwise close the ticket. Write a report.', '+a -a .', 'it is malicious'],
  [
    'If it is bad, block it and reset the password; otherwise close it and tell the user.',
    '+a +a -a -a',
    'it is bad',
  ],
  ['If it is bad then block it else close the ticket', '+a -a', 'it is bad'],
  ['If infected isolate the host. Otherwise close the ticket.', '+a -a', 'infected'],
  ['Block the sender if it is bad, otherwise close the ticket.', '+a -a', 'it is bad'],
  ['Block the sender, if it is bad, otherwise close the ticket.', '+a -a', 'it is bad'],
  ['Block it if it is bad and close the ticket otherwise.', '+a -a', 'it is bad'],
  ['Block it unless it is ours. Otherwise notify the owner.', '-a +a', 'it is ours'],
  ['If it is bad, block it. Then notify the owner. Otherwise close the ticket.', '+a +a -a', 'it is bad'],
  ['If it is bad, block it. Otherwise the ticket is closed.', '+a -a', 'it is bad'],
  ['If it is a server, do not reboot it; otherwise reboot it.', '-a', 'it is a server'],
  ['Check whether it is infected. If so, isolate it. If not, close the ticket.', '. +a -a', 'it is infected'],
  [
    'Check if it is patched. If not patch it and reboot. If so, close the ticket.',
    '. -a -a +a',
    'it is patched',
  ],
  ["Verify that the patch works. If it doesn't, roll back the change.", '. -a', 'the patch works'],
  ['Patch it within a day, otherwise disconnect it.', '. -a', 'Patch it within a day'],
  [
    'If it is high, page the lead. If it is low, open a ticket. Otherwise archive it.',
    '+a +b -b-a',
    'it is high',
  ],
  [
    'If it is bad, block it. Otherwise, if it is odd, escalate it. Otherwise close it.',
    '+a -a+b -a-b',
    'it is bad',
  ],
  ['If it is locked, unlock it.\nIf it is bad, block it, otherwise close it.', '. +a -a', 'it is bad'],
  [
    '1. If it is bad:\n   - block it\n   - if it is a server, call Li\n   - wipe it\n2. Otherwise:\n   - close it\n3. Write a report.',
    '+a +a +a -a .',
    'it is bad',
  ],
  [
    'If it is bad:\nBlock it.\nWipe it.\nOtherwise:\nClose the ticket.\n\nWrite a report.',
    '+a +a -a .',
    'it is bad',
  ],
  [
    '## If it is bad\n- Block it\n## Otherwise\n- Close the ticket\n## End\n- Write a report',
    '+a -a .',
    'it is bad',
  ],
  ['如果发现恶意软件，重装系统。否则关闭工单。最后撰写报告。', '+a -a .', '发现恶意软件'],
  ['如果是恶意的就封禁地址，并通知用户，否则关闭工单。', '+a +a -a', '是恶意的'],
  ['若发现感染立即隔离主机，反之关闭工单。', '+a -a', '发现感染'],
  ['发现异常时，隔离主机。不然就关闭工单。', '+a -a', '发现异常'],
  ['检查主机是否感染。如果是，隔离主机；如果不是，关闭工单。', '. +a -a', '主机感染'],
  ['判断是否为钓鱼邮件，是则删除邮件，否则放行。', '. +a -a', '为钓鱼邮件'],
  ['除非业务方反对，否则封禁该地址。', '-a', '业务方反对'],
  [
    '1. 如发现木马：\n（1）隔离主机\n（2）提取样本\n2. 否则：\n（1）关闭工单\n3. 撰写报告',
    '+a +a -a .',
    '发现木马',
  ],
  ['악성이면 주소를 차단해 줘. 그렇지 않으면 티켓을 종료해 줘.', '+a -a', '악성이면'],
  ['Copy the logs, otherwise they will be overwritten. Wipe the disk.', '. .', undefined],
  ['Unless told otherwise, block the address. Delete anything else.', '. .', undefined],
  ['如果已感染，隔离主机，不要重启，否则会丢失证据。', '.', undefined],
])('the other case is an arm of its condition: %j', (text, arms, condition) => {
  expect([armsOf(text), planText(text).conditions?.[0].text]).toEqual([arms, condition])
})

test.each([
  ['1. If it is infected, isolate it. Then wipe it.', 'If it is infected, wipe it'],
  ['If it is infected\n- wipe it', 'If it is infected, wipe it'],
  ['If the scan is positive, the host is lost, so wipe it.', 'If the scan is positive, wipe it'],
  ['Test the backup. Only then wipe the disk.', 'Only then wipe the disk'],
  ['如果是恶意的就封禁地址，并通知用户。', '如果是恶意的，通知用户'],
  ['确认感染的，立即隔离并上报。', '确认感染的，上报'],
  [`If ${'x'.repeat(400)}, block it and wipe it.`, `If ${'x'.repeat(37)}… wipe it`],
])('no task loses its condition: %j', (text, last) => {
  expect(planText(text).tasks.at(-1).text).toBe(last)
})

test.each([
  ['Do not power off the laptop'],
  ['WARNING: the laptop must not be powered off'],
  ['Under no circumstances contact the attacker'],
  ['Make sure not to reboot the server'],
  ['Be careful with the USB drive'],
  ['Do not reboot it, otherwise the evidence is gone'],
  ['**Never pay the ransom**', 'Never pay the ransom'],
  ['Never:\n- reboot the server\n- delete the files', 'Never: reboot the server', 'Never: delete the files'],
  ['If it is a server:\n- do not reboot it', 'If it is a server, do not reboot it'],
  ['切勿关机，否则内存证据会丢失'],
  ['注意：笔记本不可断电'],
  ['禁止关机'],
  ['严禁以下操作：\n1. 重启服务器', '严禁以下操作: 重启服务器'],
])('a caution goes with every task, and is none itself: %j', (text, ...reworded) => {
  const cautions = reworded.length > 0 ? reworded : [text]
  expect(planText(`Isolate the host.\n\n${text}\n\nCall the owner.`).tasks).toMatchObject([
    { text: 'Isolate the host', cautions },
    { text: 'Call the owner', cautions },
  ])
})

test('of many cautions the first task has all, and the others those that are written near them', () => {
  const { tasks } = planText(
    Array.from({ length: 100 }, (_, n) => `Block host${n}. Do not reboot host${n}.`).join('\n'),
  )
  expect(tasks[0].cautions).toHaveLength(100)
  expect(tasks[50].cautions).toContain('Do not reboot host50')
  expect(tasks[50].cautions.length).toBeLessThan(10)
})

test('a sentence that is no task goes with the step beside it', () => {
  const { tasks } = planText(
    'Wipe the disk. Skip this step for servers.\nThe owner is abroad. Call the owner.',
  )
  expect(tasks.map(({ remarks }) => remarks)).toEqual([
    ['Skip this step for servers'],
    ['The owner is abroad'],
  ])
})

test('a step that may or may not be under the condition before it is shown with those words', () => {
  const { tasks } = planText('If it is infected, isolate it. Then wipe it. Write a report.')
  expect(tasks.map(({ remarks }) => remarks)).toEqual([
    undefined,
    ['If it is infected, isolate it. Then wipe it'],
    undefined,
  ])
})

test('conditions that nest too deeply are refused', () => {
  expect(() => planText(`If it is a, block it. ${'Otherwise, if it is b, scan it. '.repeat(20)}`)).toThrow(
    /16 conditions/,
  )
})
