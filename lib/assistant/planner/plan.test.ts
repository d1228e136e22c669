import { readFileSync } from 'node:fs'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { LIMITS } from '@/lib/base/limits'
import { planText } from './plan'

/** Model-labelled. Each line is the types, a tab, and the request as a JSON string. */
const REQUESTS = readFileSync(new URL('./requests.tsv', import.meta.url), 'utf8')
  .trim()
  .split('\n')
  .map((line) => line.split('\t'))
  .map(([types, text]) => [JSON.parse(text), types])

const textsOf = (text) => planText(text).tasks.map((task) => task.text)
const linksOf = (text) => planText(text).tasks.map(({ dependsOn }) => dependsOn.join())

test('model-labelled requests get their types', () => {
  const typesOf = (text) =>
    planText(text)
      .tasks.map(({ type }) => type)
      .join(' ')
  expect(REQUESTS.map(([text]) => [text, typesOf(text)])).toEqual(REQUESTS)
})

describe('splitting', () => {
  test.each([
    'Search for 10.0.0.1, 10.0.0.2 and v2.17.1 in app.log',
    'Search for "block it, then delete it. Reset all" in the logs',
    'Fetch https://example.test/a,b?then=block;x',
    'List the tools (e.g. nmap, and scan scripts) on 1,200 hosts',
    'Document the timeline, the scan output, and the test results',
    '检索“先封禁，再删除。”这句话',
    '记录时间线、处置记录和测试结果',
  ])('%s is one task', (text) => {
    expect(planText(text)).toMatchObject({ tasks: [{ text }], notes: [] })
  })

  test('fillers go, and prohibitions and background are notes', () => {
    expect(planText("Okay, the host is noisy. Please quickly list its ports, but don't block yet.")).toEqual({
      tasks: [
        {
          id: 't1',
          type: 'explore',
          text: 'list its ports',
          dependsOn: [],
          cautions: ["don't block yet"],
          remarks: ['the host is noisy'],
        },
      ],
      notes: ['the host is noisy', "don't block yet"],
    })
  })

  test.each([
    "Don't isolate the host or reset the password.",
    'The attacker scanned the network and deleted the logs.',
    "Don't block, delete or isolate anything.",
    'Do not reboot the server and wipe the disk.',
    '攻击者昨晚扫描了内网，并删除了日志。',
    '在没有得到值班领导批准的情况下不要重启服务器。',
    '暂时不要重启、删除或隔离任何主机。',
    '공격자가 로그를 삭제하고 달아났습니다.',
    '아직 차단하지 마세요.',
  ])('%s holds no task', (text) => {
    expect(planText(text).tasks).toEqual([])
  })

  test('headings are notes, list data stays with its step, and a wrapped line is one step', () => {
    const plan = planText(
      '# Review\r\n\r\nContainment\r\n1. Block these addresses:\r\n   - 192.0.2.1\r\n2. Collect the logs of the proxy and of\r\n   the mail gateway.\r\n3. Coffee break',
    )
    expect(plan.tasks.map(({ text }) => text.replace(/\s+/g, ' '))).toEqual([
      'Block these addresses: - 192.0.2.1',
      'Collect the logs of the proxy and of the mail gateway',
    ])
    expect(plan.notes).toEqual(['Review', 'Containment', 'Coffee break'])
  })

  test.each([
    [
      'If it is malicious, block it and reset the password.',
      'If it is malicious, block it',
      'If it is malicious, reset the password',
    ],
    [
      'If it is malicious:\n- block it\n- tell the owner',
      'If it is malicious, block it',
      'If it is malicious, tell the owner',
    ],
    ['如果是恶意的，封禁地址并通知用户。', '如果是恶意的，封禁地址', '如果是恶意的，通知用户'],
    ['악성이면 주소를 차단해 줘.', '악성이면 주소를 차단해 줘'],
    ['Block it, unless it is ours.', 'Block it, unless it is ours'],
  ])('a condition stays with each task under it: %s', (text, ...tasks) => {
    expect(textsOf(text)).toEqual(tasks)
  })
})

describe('order', () => {
  test.each([
    ['Before you wipe the disk, collect the logs.', 'explore execute'],
    ['Collect the logs before wiping the disk.', 'explore execute'],
    ['Wipe the disk after collecting the logs.', 'explore execute'],
    ['Wipe the disk. But first, collect the logs.', 'explore execute'],
    ['Isolate the host. After isolating it, collect the logs.', 'execute explore'],
    ['After the scan finishes, review the output.', 'analyze'],
    ['重装系统之前先收集日志。', 'explore execute'],
    ['重装系统。在此之前，收集日志。', 'explore execute'],
    ['收集日志之后重装系统。', 'explore execute'],
    ['디스크를 포맷하기 전에 로그를 수집해 줘.', 'explore execute'],
    ['로그 수집 후에 디스크를 포맷해 줘.', 'explore execute'],
  ])('%s', (text, types) => {
    expect(
      planText(text)
        .tasks.map(({ type }) => type)
        .join(' '),
    ).toBe(types)
  })

  test('a task that was a "before" clause reads as an order', () => {
    expect(textsOf('Before you wipe the disk, **copy** it.')).toEqual(['copy it', 'wipe the disk'])
    expect(textsOf('在重装系统之前，收集日志。')).toEqual(['收集日志', '重装系统'])
  })

  test('"meanwhile" makes arms that meet again, but leaves no task unlinked', () => {
    expect(linksOf('Isolate it. Scan it. Meanwhile, call the owner. Write a report.')).toEqual([
      '',
      't1',
      't1',
      't2,t3',
    ])
    expect(linksOf('Scan it. Meanwhile, call the owner.')).toEqual(['', 't1'])
  })
})

test('no word but a filler vanishes, no task is isolated, and links point backwards', () => {
  const meant = [
    'block',
    'check whether',
    'test results',
    'the host',
    "don't",
    'if',
    'wiping',
    '"a, b"',
    '10.0.0.1',
    '封禁',
    '查询',
    '把日志',
    '不要',
    '如果',
    '차단하고',
    '분석해 줘',
    '로그를',
    '{{ x }}',
    '😀x',
  ]
  const dropped = [
    ',',
    '.',
    ';',
    ':',
    '，',
    '。',
    '、',
    '\n',
    '\n- ',
    '\n# ',
    'and',
    'then',
    'please',
    'meanwhile',
    'before',
    'after',
    '之前',
    '전에',
    '然后',
    '그리고',
  ]
  const token = fc.oneof(fc.constantFrom(...meant), fc.constantFrom(...dropped), fc.constant(null))
  fc.assert(
    fc.property(fc.array(token, { minLength: 1, maxLength: 40 }), (tokens) => {
      const parts = tokens.map((each, index) => each ?? `w${index}w`)
      const { tasks, notes } = planText(`${parts.join(' ')} end`)
      const kept = [...tasks.map(({ text }) => text), ...notes].join(' ')
      for (const word of parts
        .filter((each) => !dropped.includes(each))
        .join(' ')
        .match(/[\p{L}\p{N}]+/gu) ?? []) {
        expect(kept).toContain(word)
      }
      tasks.forEach(({ id, dependsOn }, index) => {
        expect(tasks.slice(0, index).map((each) => each.id)).toEqual(expect.arrayContaining(dependsOn))
        const linked = dependsOn.length > 0 || tasks.some((each) => each.dependsOn.includes(id))
        expect(linked).toBe(tasks.length > 1)
      })
    }),
    { seed: 6, numRuns: 500 },
  )
})

test('a long text is read to its end, and the plan grows no faster than the text', () => {
  const text = `If ${'x'.repeat(5000)}, ${'block a, meanwhile scan b, '.repeat(1000)}then document it`
  const plan = planText(text)
  expect(plan.tasks).toHaveLength(2001)
  expect(JSON.stringify(plan).length).toBeLessThan(text.length * 10)
})

test('an empty or overlong text is refused', () => {
  expect(() => planText(' \n')).toThrow(/empty/)
  expect(() => planText('a'.repeat(LIMITS.procedureCharacters + 1))).toThrow(/200,001 characters/)
})
