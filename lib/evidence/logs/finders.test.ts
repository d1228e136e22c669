// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are an attacker's strings
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { accessLine, searchContent, sigmaRule } from '@/test/logs'
import { createPrefilter, listFinders } from './finders'
import { combinedReader } from './formats/combined'
import { findIndicators } from './indicators'
import { listSpacedReadings } from './readings'

const uris = async (list: string[], asking: Parameters<typeof searchContent>[1]): Promise<unknown[]> =>
  (
    await searchContent(
      list.map((uri) => accessLine({ uri })),
      asking,
    )
  ).hits.map(({ request }) => request?.split(' ')[1])
const percent = (text: string): string => Buffer.from(text).toString('hex').replace(/../g, '%$&')

test('a pattern is found as logged, decoded up to three times, and behind \\xHH', async () => {
  const attacks = [
    '/?a=${JNDI:x',
    '/?a=%24%7Bjndi:x',
    '/?a=%2524%257bjndi%253A',
    `/?bad=%zz%e4&a=${percent(percent(percent('${jndi:')))}`,
    '/?a=\\x24\\x7Bjndi:',
    '/?a=%u0024%u007bjndi:',
    '/?q=union+select',
    '/%E5%90%8E%E9%97%A8',
    '/%BA%F3%C3%C5',
    '/\\xE5\\x90\\x8E\\xE9\\x97\\xA8',
  ]
  expect(await uris([...attacks, '/jndi', '/%'], { patterns: ['${jndi:', 'union select', '后门'] })).toEqual(
    attacks,
  )
})

test('a typed pattern is plain text', async () => {
  const patterns = ['a.*b', '(c+)+$', 'd?e', '[f', 'g\\h']
  expect(
    await uris(['/axb', '/ccc', '/dxe', '/f', '/a.*b', '/d?e', '/[f', '/g\\x5Ch'], { patterns }),
  ).toEqual(['/a.*b', '/d?e', '/[f', '/g\\x5Ch'])
})

test('an id is found in any spelling, but not inside a longer one', async () => {
  const found = ['/cve-2099-0001.jsp', '/CVE_2099_0001', '/CVE%2D2099%2D0001']
  expect(await uris([...found, '/CVE-2099-00012', '/2099-0001'], {})).toEqual(found)
})

test('a match in a header shows the header', async () => {
  const { hits } = await searchContent([accessLine({ agent: '${jndi:x}' })], { patterns: ['${jndi'] })
  expect(hits[0]?.request).toBe('GET / HTTP/1.1\nUser-Agent: ${jndi:x}')
})

describe('names', () => {
  const alerts = async (name: string, ...rules: string[]) =>
    searchContent(['time,rule name', ...rules.map((rule) => `2026-12-01 10:00:00,${rule}`)], {
      names: [name],
    })

  test.each([
    'SQL注入漏洞',
    '远程代码执行漏洞',
    'Remote Code Execution Vulnerability',
    'RCE',
    '某OA系统任意文件上传漏洞',
  ])('%s names no one flaw, and is not searched for', async (name) => {
    const { total, notRun, sought } = await alerts(name, name)
    expect([total, notRun, sought.length]).toEqual([0, [], 1])
  })

  test('an alert may add and reorder words, but must have them all', async () => {
    const found = ['泛微E-Cology WorkflowXml SQL注入攻击', 'SQL 注入（泛微 e-cology）']
    const { hits } = await alerts(
      '泛微e-cology SQL注入漏洞',
      ...found,
      '通用SQL注入',
      '泛微e-cology 文件上传',
      '泛微e-cology SQL注入(CVE-2099-0002)',
    )
    expect(hits.map(({ rule }) => rule)).toEqual(found)
  })

  test('in a request a name is a whole phrase', async () => {
    expect(await uris(['/log4shell.jsp', '/catalog4shells', '/shell'], { names: ['Log4Shell'] })).toEqual([
      '/log4shell.jsp',
    ])
  })
})

describe('indicators', () => {
  test.each<[string, string[]]>([
    [
      '检查日志中是否存在对/api/v2/upload.do接口的请求，来源203.0.113.9。',
      ['/api/v2/upload.do', '203.0.113.9'],
    ],
    ['Look for POST requests to /shop-api?lang=x (from 203.0.113[.]9).', ['/shop-api?lang=x', '203.0.113.9']],
    ['hxxp://evil[.]example:8000/a.sh', ['evil.example', '/a.sh']],
    ['http://ip:port/seeyon/htmlofficeservlet', ['/seeyon/htmlofficeservlet']],
    [
      '请求中包含${jndi:ldap://x.test/a}、“class.module.classLoader”',
      ['class.module.classLoader', '${jndi:ldap://'],
    ],
    ['是否生成 tomcatwar.jsp，回连 2001:db8::7', ['tomcatwar.jsp', '2001:db8::7']],
    ['访问 /../../etc/passwd 或 /api/{id}/exec', ['/../../etc/passwd', '/api/{id}/exec']],
    ['wp2shell_', ['wp2shell_']],
    ['检查 HTTP/HTTPS 和/或 TCP/IP 流量，2026/12/01 10:00:00 起，以及 /index.php、/ 的访问', []],
    ['版本为 10.3.6.0 或 12.1.3.0 及以下', []],
    ['检测工具详见 https://tools.example.org/scan.zip', []],
  ])('%s', (line, texts) => {
    expect(findIndicators(line).map(({ text }) => text)).toEqual(texts)
  })

  test('an address is not found in a longer one or in a version, and a placeholder stands for anything', async () => {
    const lines = [
      accessLine({ client: '120.0.0.1' }),
      accessLine({ client: '120.0.0.10', agent: 'Chrome/120.0.0.1' }),
      accessLine({ uri: '/?u=ldap://120.0.0.1:389' }),
      accessLine({ uri: '/api/77/exec' }),
    ]
    const { hits } = await searchContent(lines, { indicators: ['120.0.0.1 请求 /api/{id}/exec'] })
    expect(hits.map(({ rule }) => rule)).toEqual(['120.0.0.1', '120.0.0.1', '/api/{id}/exec'])
  })

  test('what an access log cannot show is not counted as searched for, and our own site is no indicator', async () => {
    const indicators = [
      'IOC：',
      '关注异常的子进程和计划任务',
      '/var/tmp/x.sh',
      'a'.repeat(32),
      '请求头含“X-Run-Cmd”',
      'http://10.0.0.11/',
    ]
    const { sought, notRun } = await searchContent([accessLine()], { indicators })
    expect(sought.map(({ kind }) => kind)).toEqual(['id'])
    expect(notRun.map(({ text }) => text).sort()).toEqual([
      '/var/tmp/x.sh',
      'X-Run-Cmd',
      'a'.repeat(32),
      'http://10.0.0.11/',
      '关注异常的子进程和计划任务',
    ])
  })

  test('any text gives only indicators that are in it', () => {
    const unit = fc.constantFrom(...'/ab.1:?{}$"“” 中*x('.split(''), 'http://', '.jsp', '10.1.2.3')
    const property = fc.property(fc.string({ unit, maxLength: 30 }), (line) => {
      for (const { text } of findIndicators(line))
        expect(text.length > 3 && line.replace(/\(([.:])\)/g, '$1').includes(text), text).toBe(true)
    })
    fc.assert(property, { seed: 17, numRuns: 2_000 })
  })
})

describe('Sigma rules', () => {
  const rule = (s: object, more = {}) => sigmaRule({ s, condition: 's', ...more })

  test('each match names the author, also where an id matches too', async () => {
    const rules = [rule({ 'cs-method': 'POST', 'cs-uri-query|contains': '/run?id=', 'sc-status': 200 })]
    const attack = { method: 'POST', uri: '/run?id=CVE-2099-0001' }
    const { hits, sought } = await searchContent([accessLine(attack), accessLine({ uri: '/run?id=1' })], {
      rules,
    })
    expect(hits).toMatchObject([{ rule: 'Acme exploit', author: 'Wang Lei', status: 200, succeeded: false }])
    expect(sought).toContainEqual({ kind: 'rule', text: 'Acme exploit', author: 'Wang Lei' })
  })

  test('the query is also read alone, and the stem has none', async () => {
    const rules = [rule({ 'cs-uri-query|startswith': 'cmd=', 'cs-uri-stem|endswith': '.jsp' })]
    expect(await uris(['/a.jsp?cmd=id', '/a?cmd=b.jsp', '/%61.jsp?%63md=id'], { rules })).toEqual([
      '/a.jsp?cmd=id',
      '/%61.jsp?%63md=id',
    ])
  })

  test('encoding a filter’s text hides no hit', async () => {
    const rules = [
      rule({ 'cs-uri|contains': '/run' }, { f: { 'cs-uri|contains': 'safe' }, condition: 's and not f' }),
    ]
    expect(await uris(['/run?safe', '/run?%73afe'], { rules })).toEqual(['/run?%73afe'])
  })

  test('one on a field that the log lacks is listed as not run, and what it did match is kept', async () => {
    const rules = [
      rule([{ 'cs-cookie|contains': 'x' }, { 'cs-uri': '/run' }]),
      sigmaRule({ s: { 'f|wide': 'x' }, condition: 's' }, { title: 'Wide' }),
    ]
    const { notRun, sought, total } = await searchContent([accessLine({ uri: '/run' })], { rules })
    expect(notRun.map(({ text, reason }) => `${text}: ${reason.en}`)).toEqual([
      'Wide: the modifier “wide” is not supported',
      'Acme exploit: the log lacks the field cs-cookie',
    ])
    expect([sought.length, total]).toEqual([1, 1])
  })
})

test('the prefilter lets through every record that a finder matches', () => {
  const unit = fc.constantFrom('a', 'B', '/', '?', '+', '%20', '%61', '%2561', '%2B', '\\x42', '%', '*')
  const value = fc.string({
    unit: fc.constantFrom('a', 'b', ' ', '/', '?', '*', '+', '%20'),
    minLength: 1,
    maxLength: 3,
  })
  const field = fc.constantFrom('cs-uri-query|contains', 'cs-uri-stem|endswith', 'cs-user-agent', '|all')
  let matched = 0
  const property = fc.property(fc.string({ unit }), field, value, value, (text, key, one, other) => {
    const request = { ids: [], names: [], indicators: [], patterns: [other], hosts: [] }
    const { finders } = listFinders(request as never, [sigmaRule({ s: { [key]: one }, condition: 's' })])
    const record = combinedReader(() => 0)(accessLine({ uri: `/${text}`, agent: text }))
    if (!record || record === 'note') throw new Error('not read')
    for (const finder of finders.filter((each) => each.matches(record, listSpacedReadings(record.text)))) {
      matched++
      expect(createPrefilter([finder])(record.text)).toBe(true)
    }
  })
  fc.assert(property, { seed: 17, numRuns: 1_500 })
  expect(matched).toBeGreaterThan(300)
})
