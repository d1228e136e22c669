import { expect, test } from 'vitest'
import { planText } from './plan'

test.each([
  ['If no host is affected, stop here.', true],
  ['If no host is affected, stop.', true],
  ['If no host is affected then stop.', true],
  ['Stop here if no host is affected.', true],
  ['If it is a false positive, close the ticket and stop.', true],
  ['If it is a false positive, close the ticket. Then stop.', true],
  ['If it is a false positive:\n- close the ticket\n- end the procedure', true],
  ['If nothing is found, you are done.', true],
  ['If it is clean, stop - the rest is for infected hosts.', true],
  ['If it is clean, the remaining steps do not apply.', true],
  ['If nothing is found, no further action is needed.', true],
  ['If nothing is found, skip the remaining steps.', true],
  ['If the owner objects, do not proceed.', true],
  ['Do not continue unless the owner agrees.', false],
  ['Check whether it is affected. If not, stop.', false],
  ['If it is bad, block it. Otherwise stop here.', false],
  ['如果没有主机受影响，到此为止。', true],
  ['若未发现受影响资产，则流程结束。', true],
  ['如果是误报就结束排查。', true],
  ['如果是误报，关闭工单并结束流程。', true],
  ['如未受影响，无需执行后续步骤。', true],
  ['如果发现木马，隔离主机，否则结束。', false],
  ['영향이 없으면 여기서 종료해 줘.', true],
])('a stop under a condition ends its arm: %j', (text, holds) => {
  const { tasks, doubts } = planText(`List the hosts.\n\n${text}\n\nPatch the hosts.`)
  const stop = tasks.find(({ stops }) => stops)
  expect(stop?.when).toEqual([{ condition: 'c1', holds }])
  expect(tasks.at(-1).when).toBeUndefined()
  expect(tasks.at(-1).dependsOn).not.toContain(stop.id)
  expect(doubts).toBeUndefined()
})

test.each([
  ['If it is infected, stop the service.'],
  ['If it is infected, end the session.'],
  ['If it is malicious, terminate the process.'],
  ['If it is malicious, stop the process.'],
  ['若发现恶意进程，立即终止。'],
  ['If it is stuck, start it, and make sure that it does not stop.'],
  ['如果已感染，停止服务。'],
  ['If it is new, record its start and end.'],
  ['If it is new, check that the scan has started and finished.'],
  ['如果已感染，终止进程。'],
  ['如果服务异常，将其停止。'],
  ['Go to the console and return to the owner.'],
  ['If it is infected, isolate it. In any case, call the owner.'],
  ['If it is infected, isolate it. In that case, wipe it.'],
  ['如果已感染，隔离主机。无论如何，通知用户。'],
])('this neither stops nor is in doubt: %j', (text) => {
  const { tasks, doubts } = planText(`${text}\nPatch the hosts.`)
  expect([tasks.filter(({ stops }) => stops), doubts]).toEqual([[], undefined])
})

test.each(['If it is infected, stop and disable the service.', '若有恶意进程，定位并结束。'])(
  'a verb that may share its object ends no run: %j',
  (text) => {
    const { tasks, doubts } = planText(`${text}\nPatch the hosts.`)
    expect([tasks.some(({ stops }) => stops), doubts[0].kind]).toEqual([false, 'stop'])
  },
)

test.each([
  ['If it is clean, go to step 5', 'jump'],
  ['If it is clean, skip the next two steps', 'jump'],
  ['Repeat steps 2 to 4', 'jump'],
  ['If it fails, go back to the first step', 'jump'],
  ['如果未受影响，转到第 5 步', 'jump'],
  ['若验证失败，返回步骤2', 'jump'],
  ['Continue only if the owner agrees', 'stop'],
  ['Stop here', 'stop'],
  ['If it is clean, skip to the report', 'jump'],
  ['If it is old, the usual', 'unclear'],
  ['If it is infected, isolate it. Then wipe it', 'reach'],
  ['如果已感染，隔离主机。然后重装系统', 'reach'],
])('what the plan does not follow is listed for review: %j', (text, kind) => {
  expect(planText(`List the hosts.\n${text}.\nPatch the hosts.`).doubts).toEqual([{ kind, text }])
})

test('a step is not drawn under a condition that has ended', () => {
  expect(planText('1. If it is old, the usual.\n2. Isolate the host.').tasks[0].text).toBe('Isolate the host')
  const [, patch] = planText('If it is clean, stop here. Patch the hosts. Otherwise call Li.').tasks
  expect(patch.when).toBeUndefined()
  expect(planText('1. If it is clean, stop. Patch the rest.').doubts).toMatchObject([{ kind: 'unclear' }])
})
