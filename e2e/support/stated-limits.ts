import {
  declaring,
  docxOf,
  MB,
  pdfWith,
  pngDeclaring,
  spaces,
  sparseWorkbook,
  times,
  workbookOf,
  zipOf,
} from './large-files'
import { json, type LimitSite, raw, type Sending, upload } from './limit-site'

/** As docs/limits.md states it, with the refusal's code or words, and a request of any size. */
export type StatedLimit = [
  name: string,
  limit: number,
  refusal: RegExp,
  request: (size: number, site: LimitSite) => Sending,
]

const KB = 1024
const hostLines = (count: number): string => times(count, (at) => `web-${at}`)
const hostSheet = (count: number): string => `host,status\n${times(count, (at) => `web-${at},fixed`)}`
const node = (id: string, more = {}): object => ({ id, type: 'set', values: {}, ...more })
const workflow = (nodes: object[], more = {}): Sending =>
  json('POST /workflows', { start: 'a', nodes, ...more })
const skill = (files: Record<string, string>): Sending =>
  upload('/skills', zipOf({ 'SKILL.md': '---\nname: a\ndescription: b\n---\n', ...files }))
const numbered = (count: number, text: string): Record<string, string> =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [`${at}.md`, text]))
const answer = (values: object, { at, questionId }: LimitSite): Sending =>
  json(`POST ${at.link}`, { questionId, name: 'Li', values: { finding: 'yes', ...values } })
const action = (body: Sending['body'], { server }: LimitSite): Sending => ({
  line: `POST ${server.url}/sign-in`,
  headers: { 'next-action': '0'.repeat(42), 'content-type': 'text/plain' },
  body,
})
const flaw = (at: number): string => `${at + 1}. CVE-2026-${10_000 + at} Acme Portal SQL injection`

export const STATED_LIMITS: StatedLimit[] = [
  ['JSON body', 30 * MB, /30 MB/, (size) => raw('POST /runs', spaces(size))],
  ['JSON values', 1e6, /too-many-values/, (size) => raw('POST /runs', `[${'{},'.repeat(size - 2)}{}]`)],
  ['JSON levels', 200, /too-deep/, (size) => raw('POST /runs', '['.repeat(size) + ']'.repeat(size))],
  ['what a page sends', 12 * MB, /12 MB/, (size, site) => action([spaces(size)], site)],
  [
    'values that a page sends',
    1e6,
    /1,000,000 values/,
    (size, site) => action([`[${'0,'.repeat(size)}0]`], site),
  ],
  [
    'webhook body',
    8 * MB,
    /8 MB/,
    (size, { at, hookKey }) => ({
      ...raw(`POST ${at.hook}`, spaces(size)),
      headers: { 'x-api-key': hookKey },
    }),
  ],
  [
    'run input',
    8 * MB,
    /input-too-large|30 MB/,
    (size) => json('POST /runs', { workflowId: 'vuln-triage', input: { text: 'a'.repeat(size) } }),
  ],

  ['link body', 8 * MB, /8 MB/, (size, { at }) => raw(`POST ${at.link}`, spaces(size))],
  [
    'link values',
    300_000,
    /300,000 values/,
    (size, { at }) => raw(`POST ${at.link}`, `[${'0,'.repeat(size - 2)}0]`),
  ],
  ['link members', 1_000, /1,000 members/, (size, { at }) => json(`POST ${at.link}`, numbered(size, ''))],
  ['link upload', 20 * MB, /20 MB/, (size, { at }) => upload(`${at.link}/attachments`, spaces(size))],
  ['answer', 4 * MB, /[48] MB/, (size, site) => answer({ checked: 'a'.repeat(size) }, site)],
  [
    'hosts pasted on a link',
    20_000,
    /too-many-hosts/,
    (size, { at }) => json(`POST ${at.link}/hosts`, { text: hostLines(size) }),
  ],
  [
    'hosts on one line',
    20_000,
    /too-many-hosts/,
    (size, { at }) => json(`POST ${at.link}/hosts`, { text: hostLines(size).replaceAll('\n', ',') }),
  ],
  [
    'lines of hosts',
    100_000,
    /too-many-hosts/,
    (size, { at }) => json(`POST ${at.link}/hosts`, { text: `${'\n'.repeat(size - 1)}a` }),
  ],
  [
    'pasted packages',
    20_000,
    /20,000 (packages|hosts)/,
    (size, { at }) => json(`POST ${at.link}/hosts`, { text: `web\n${'a==1\n'.repeat(size)}` }),
  ],
  ['hosts in an answer', 20_000, /20,?000 hosts/, (size, site) => answer({ hosts: hostLines(size) }, site)],
  [
    'hosts in a table',
    20_000,
    /too-many-hosts/,
    (size, { at }) => json(`PUT ${at.run}/hosts`, { version: 0, hosts: Array(size).fill({}) }),
  ],
  [
    'hosts in a sheet',
    20_000,
    /too-many-hosts/,
    (size, { at }) => upload(`${at.run}/hosts/sheet`, hostSheet(size)),
  ],
  ['attachment', 100 * MB, /100 MB/, (size, { at }) => upload(`${at.run}/attachments`, spaces(size))],
  [
    'comment',
    10_000,
    /10000/,
    (size, { at }) => json(`POST ${at.question}/comments`, { text: 'a'.repeat(size) }),
  ],
  [
    'units',
    500,
    /too-many-units/,
    (size) => json('POST /units', { text: times(size, (at) => `Unit ${at}`) }),
  ],
  ['lines of units', 2_000, /too-many-units/, (size) => json('POST /units', { text: 'East\n'.repeat(size) })],

  ['notice file', 20 * MB, /20 MB/, (size) => upload('/notices', spaces(size))],
  ['notice pages', 200, /200 pages/, (size) => upload('/notices', pdfWith(size))],
  ['notice characters', 300_000, /300,000 characters/, (size) => upload('/notices', 'a'.repeat(size))],
  ['notice flaws', 200, /200 vulnerabilities/, (size) => upload('/notices', times(size, flaw))],
  [
    'notice versions',
    5_000,
    /5,000|300,000/,
    (size) => upload('/notices', `CVE-2026-40887\n${times(size, (at) => `见 1.${at}.2。`)}`),
  ],
  [
    'notice ranges',
    400,
    /400/,
    (size) =>
      upload(
        '/notices',
        `CVE-2026-40887\n影响版本：\n${times(size, (at) => `Acme ${at + 1}.0.0 - ${at + 1}.0.5`)}`,
      ),
  ],
  ['DOCX elements', 300_000, /unpacks/, (size) => upload('/notices', docxOf('<w:p/>'.repeat(size)))],
  [
    'DOCX unpacked',
    40 * MB,
    /unpacks/,
    (size) => upload('/notices', declaring(size, { 'word/media/a.png': 'a' })),
  ],
  [
    'notice zip unpacked',
    40 * MB,
    /unpacks/,
    (size) => upload('/notices', declaring(size, { 'OFD.xml': 'a' })),
  ],
  ['scan pixels', 64e6, /64 megapixels/, (size) => upload('/notices', pngDeclaring(size))],
  ['assistant file', 20 * MB, /20 MB/, (size, { at }) => upload(`${at.conversation}/files`, spaces(size))],
  [
    'assistant file characters',
    300_000,
    /300,000 characters/,
    (size, { at }) => upload(`${at.conversation}/files`, 'a'.repeat(size)),
  ],
  ['procedure', 200_000, /text-too-long/, (size) => json('POST /plans', { text: 'a'.repeat(size) })],

  [
    'rows of an export of alerts',
    501_000,
    /501,000 rows/,
    (size, { at }) => upload(`${at.run}/logs`, `time,url\n${'1,/\n'.repeat(size)}`),
  ],
  [
    'a zipped log',
    101 * MB,
    /archive-too-large/,
    (size, { at }) => upload(`${at.run}/logs`, declaring(size, { 'access.log': 'a' })),
  ],
  ['inventory file', 100 * MB, /100 MB/, (size) => upload('/inventories', spaces(size))],
  [
    'inventory components',
    500_000,
    /too-many-components/,
    (size) => upload('/inventories', `host,product\n${'a,b\n'.repeat(size)}`),
  ],
  [
    'inventory columns',
    1_000,
    /too-many-cells/,
    (size) => upload('/inventories', `host,product\n${'a,'.repeat(size)}`),
  ],
  ['inventory cells', 30e6, /too-many-cells/, (size) => upload('/inventories', sparseWorkbook(size))],
  [
    'inventory levels',
    100,
    /nested-too-deep/,
    (size) => upload('/inventories', '['.repeat(size) + ']'.repeat(size)),
  ],
  [
    'workbook unpacked',
    400 * MB,
    /archive-too-large/,
    (size) => upload('/inventories', declaring(size, { 'xl/workbook.xml': 'a' })),
  ],

  [
    'workflow nodes',
    2_000,
    /workflow-too-large/,
    (size) => workflow(Array.from({ length: size }, (_, at) => node(`n${at}`))),
  ],
  ['workflow size', 10 * MB, /[13]0 MB/, (size) => workflow([node('a')], { description: 'a'.repeat(size) })],
  [
    'node code',
    512 * KB,
    /code-too-large/,
    (size) => workflow([node('a', { type: 'javascript', code: 'a'.repeat(size) })]),
  ],
  [
    'edit operations',
    50_000,
    /edit-too-large/,
    (size, { at }) => json(`POST ${at.workflow}/edits`, { baseRevision: 1, ops: Array(size).fill({}) }),
  ],
  ['rules', 128 * KB, /128 KB/, (size) => json('PUT /rules', { baseVersion: 0, text: 'a'.repeat(size) })],
  ['skill file', 512 * KB, /512 KB|4 MB/, (size) => skill({ 'a.md': 'a'.repeat(size) })],
  ['skill files', 200, /200 files/, (size) => skill(numbered(size - 1, 'a'))],
  ['skill size', 4 * MB, /4 MB/, (size) => upload('/skills', declaring(size, { 'SKILL.md': 'a' }))],
]

/** Within the stated limits, but they once stalled the server or drew megabytes of errors. */
export const HARD_CASES: [name: string, refusal: RegExp, request: (site: LimitSite) => Sending][] = [
  ['a DOCX of empty paragraphs', /unpacks/, () => upload('/notices', docxOf('<w:p/>'.repeat(1_600_000)))],
  [
    'millions of pasted lines',
    /too-many-hosts/,
    ({ at }) => json(`POST ${at.link}/hosts`, { text: 'a\n'.repeat(2_700_000) }),
  ],
  [
    '20,000 invalid hosts',
    /invalid-hosts/,
    ({ at }) => json(`PUT ${at.run}/hosts`, { version: 0, hosts: Array(20_000).fill({ status: 1 }) }),
  ],
  ['an answer with 999 unknown fields', /invalid-answer/, (site) => answer(numbered(999, ''), site)],
  [
    'a huge cell that is quoted back',
    /Line 2/,
    ({ at }) => json(`POST ${at.link}/hosts`, { text: `host,status\na,${'b'.repeat(MB)}` }),
  ],
  ['a unit’s name of 10 MB', /invalid-units/, () => json('POST /units', { text: 'a'.repeat(10 * MB) })],
  [
    '900,000 edges that are none',
    /invalid-definition/,
    () => workflow([node('a')], { edges: Array(900_000).fill(0) }),
  ],
  [
    'a unit’s form of 200,000 rows',
    /too-many-hosts/,
    ({ at }) => upload(`${at.unit}/form`, workbookOf('<row><c><v>1</v></c></row>'.repeat(200_000))),
  ],
  [
    'a slip at the end of 9 MB of JSON',
    /invalid-json/,
    () => raw('POST /runs', `${'\n'.repeat(9 * MB)}[oops]`),
  ],
  [
    'a feed of 10,000 unusable records',
    /import-failed/,
    () => upload('/intel/import', `[${times(10_000, () => '{"cveMetadata":{}}', ',')}]`),
  ],
  [
    'a huge number beside 29 MB of digits',
    /invalid-input/,
    () => raw('POST /runs', `[9007199254740993,"${'10 '.repeat(1e7)}"]`),
  ],
]
