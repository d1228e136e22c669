import type { Finding } from '@/lib/base/finding'
import { isIp, UNKNOWN, wordOf } from '@/lib/base/tables/cells'
import { type Headings, rankHeading } from '@/lib/base/tables/columns'
import type { SheetRow } from '@/lib/base/tables/sheet'
import type { Criticality } from './component'

// The words of any table of hosts, whether pasted, returned or an inventory. Written as `wordOf` leaves them.

/** The last three are questions that a sheet answers with yes or no instead of a status. */
export type HostColumn =
  | 'host'
  | 'ip'
  | 'product'
  | 'version'
  | 'status'
  | 'exposure'
  | 'criticality'
  | 'justification'
  | 'owner'
  | 'date'
  | 'unit'
  | 'system'
  | 'measure'
  | 'retestDate'
  | 'isAffected'
  | 'isFixed'
  | 'isMitigated'

/** Not 运维单位 or 开发单位, which are contractors. */
export const UNIT_HEADING =
  /^((owning|business|org|subordinate)?(unit|organi[sz]ation|org|subsidiary|agency)(name)?|(资产|系统)?(所[属屬在]|归属|隶属|下属|直属|使用|责任|主管|管理|填报|建设|运营(使用)?)?(单位|單位|机构|组织|公司)(名[称稱]|全称|简称)?|[分子]公司)$/
export const SYSTEM_HEADING =
  /^((business|information|application)?system(name)?|(所[属屬]|承载|关联|对应)?(业务|信息|应用|業務)?系[统統](名[称稱]?)?|所属(业务|应用)|业务名称)$/

export const HOST_HEADINGS: Headings<HostColumn> = [
  ['host', /^(hosts?|hostnames?|主机(名称?)?)$/],
  ['host', /^((server|asset|computer|device|machine)(name)?|fqdn|(服务器|资产|设备|计算机|机器)(名称?)?)$/],
  ['host', /^((host|server)alias|(主机|服务器|资产|设备)别名)$/],
  ['host', /^((资产|主机)标识|受?影响的?(主机|资产)|扫描目标)$/],
  ['host', /^(name|system(name)?|domain|名称|(业务|信息)?系统(名称)?|域名)$/],
  // Beside a column of hosts, a system's name is no longer taken for one.
  ['system', SYSTEM_HEADING],
  ['unit', UNIT_HEADING],
  ['ip', /^((host|server|internal|private|主机|服务器|资产|内网)?ip(v4)?(addr|address|地址)?)$/],
  ['ip', /^((host|server)address|(主机|服务器|资产)地址|(目标|受?影响的?)ip(地址)?)$/],
  ['ip', /^((public|external|公网|外网|管理)ip(address|地址)?|ipv6(address|地址)?|address)$/],
  [
    'product',
    /^((product|software|component|application|package)(name)?|(产品|软件|组件|应用)(名称?)?|中间件)$/,
  ],
  ['version', /^((product|software|installed|current)?version|ver|(产品|软件|组件|当前)?版本号?)$/],
  ['status', /^((排查|处置|修复|整改|漏洞|影响)(状态|结果|情况|结论))$/],
  ['status', /^(status|state|result|状态|结果|结论)$/],
  [
    'isAffected',
    /^((is)?(affected|vulnerable)|(是否)?受到?([该此本]?漏洞)?影响|是否(涉及([该此本]?漏洞)?|存在[该此本]?漏洞))$/,
  ],
  ['isFixed', /^((is)?(fixed|patched)|是否已?(修复|整改)|已修复)$/],
  ['isMitigated', /^((is)?mitigated|是否已?缓解|已缓解)$/],
  [
    'exposure',
    /^(exposure|(is)?exposed|internet(facing|exposed|exposure)|(是否)?((互联网|公网|外网|对外)?暴露(面|情况)?|(互联网|公网)可达|对外(开放)?))$/,
  ],
  ['criticality', /^(criticality|重要程度|重要性)$/],
  ['justification', /^(justification|判定理由|(判定)?不受影响的?理由)$/],
  [
    'measure',
    /^((fix|remediation)?(measures?|actions?)(taken)?|已?(采取的?)?(处置|修复|整改|缓解)?措施|(处置|修复|整改)方式)$/,
  ],
  ['retestDate', /^(retest(ed)?(date|on|at)|(复测|复核|复查)(日期|时间))$/],
  ['owner', /^(owner|contact|responsible|assignee|(负责|责任|联系)人)$/],
  [
    'date',
    /^(date|(checked|fixed)(on|at)|(check|fix)date|(排查|核查|检查|修复|处置|整改|完成)?(日期|时间))$/,
  ],
]

const STATUS_WORDS = [
  [
    'affected',
    /^(affected|vulnerable|impacted|(un|not)(patched|fixed)|受到?影响|[有已]受?影响|存在漏洞|涉及|(尚?未|待)(修复|整改|升级)|(修复|整改)中)$/,
  ],
  [
    'mitigated',
    /^(mitigated|workaround|stopgap|已?(临时)?缓解|已?临时(处置|防护)|已采取(临时|缓解|临时缓解)措施)$/,
  ],
  ['fixed', /^(fixed|patched|remediated|upgraded|已(修复|整改|升级|打补丁)|(修复|整改)完成)$/],
  [
    'not_affected',
    /^(not(affected|vulnerable|impacted)|unaffected|[不未]受到?影响|无影响|不涉及|不存在漏洞)$/,
  ],
  ['unknown', UNKNOWN],
] as const

// A network shared with other organisations counts as exposure, as it does in the question.
const EXPOSURE_WORDS: [Finding, RegExp][] = [
  [
    'yes',
    /^(exposed|public|external|internet(facing)?|已?暴露|互联网(暴露|可达)?|公网|(政务)?外网|专网|对外(开放)?)$/,
  ],
  ['no', /^(notexposed|unexposed|internal(only)?|intranet|private|[不未]暴露|仅?内网|不对外(开放)?)$/],
  ['unknown', UNKNOWN],
]

// Bare numbers and 等保 levels are left out: some scales count up and others down.
const CRITICALITY_WORDS: [Criticality, RegExp][] = [
  [
    'critical',
    /^((mission|business)?critical|veryhigh|highest|core|核心|关键|[极很最]高|(非常|特别|极其?|很)重要)$/,
  ],
  ['high', /^(high|important|major|较?高|(比?较)?重要)$/],
  ['normal', /^(normal|medium|moderate|standard|中等?|一般(重要)?|普通)$/],
  ['low', /^((very)?low|lowest|minor|[较很极最]?低|次要|[不非]重要)$/],
]

const SECRET =
  /pass(word|wd|phrase|code)|pwd|psw|^(\w*[^y])?pass$|^pw$|secret(?!ar)|token|credential|(api|access|private|ssh|licen[cs]e)key|community(string)?$|密[码碼钥鑰]|口令|[秘私]钥|凭[据证]|令牌|团体[名字]|[账帐]密/

/** Ledgers keep passwords under these too. */
const INDIRECT_SECRET =
  /(登[录陆]|认证|[账帐][号户])(信息|凭)|连接(字符)?串|授权码|密$|mima|kouling|miyao|暗码|通行[码字]|校验码|验证码|安全码|passwor|kennwort|パスワード|connectionstring|^(ak\/?sk|sk|mm|keys?|(app|secret|auth|root|admin|db|login|user)(key|pw)|pin码?|auth|enable|login(info|details)?)$/

const SECRET_TEXT =
  /(pass(word|wd)?|pwd|secret|token|key) ?[:：=]|(密[码碼钥]|口令) ?([:：=是为]|[!-~]{4})|private key|:\/\/[^\s/:]{1,99}:[^\s/]{1,99}@|\b(root|admin(istrator)?|sa) ?[/:：] ?[!-~]{4}/i

const COUNTED = '(台|个|条|项| ?(hosts?|results?|findings?|vulnerabilities))?'
const TOTAL = new RegExp(
  `^(合计|总计|小计|共计?|(grand |sub)?totals?)${COUNTED}[:： ]*([(（]?\\d+ ?${COUNTED}[)）]?)?$`,
  'i',
)
const NOTE = /^(备?注|说明|填[报表]\S*|审核\S*|notes?|source)[:：]/i

export function matchStatus(cell: string): (typeof STATUS_WORDS)[number][0] | undefined {
  const word = wordOf(cell)
  return STATUS_WORDS.find(([, words]) => words.test(word))?.[0]
}

export function matchExposure(cell: string): Finding | undefined {
  const word = wordOf(cell)
  return EXPOSURE_WORDS.find(([, words]) => words.test(word))?.[0]
}

export function matchCriticality(cell: string): Criticality | undefined {
  const word = wordOf(cell).replace(/(资产|系统|业务|级)$/, '')
  return CRITICALITY_WORDS.find(([, words]) => words.test(word))?.[0]
}

/** Unlike "server" or "name", such a heading is never a host's name. */
export function isPlainHostHeading(cell: string): boolean {
  const rank = rankHeading(cell, HOST_HEADINGS)
  return rank === 0 || HOST_HEADINGS[rank]?.[0] === 'ip'
}

export function isSecretHeading(heading: string): boolean {
  const word = wordOf(heading).replace(/[\p{Cf}*:?"]/gu, '')
  // As in "P@ssw0rd", "密/码" and "Pass (root)".
  const spelt = word.replace(/[@4]/g, 'a').replace(/0/g, 'o').replace(/[$5]/g, 's').replace(/\P{L}/gu, '')
  const spellings = [word, word.replace(/\(.*\)$|\d+$/, ''), spelt]
  return spellings.some(
    (each) => SECRET.test(each) || (INDIRECT_SECRET.test(each) && !/[涉保加]密$/.test(each)),
  )
}

/** Whatever its column is called, such a cell is not kept. */
export function holdsSecret(cell: string): boolean {
  return SECRET_TEXT.test(cell)
}

export function isFooter({ cells }: SheetRow): boolean {
  const first = cells.find(Boolean) ?? ''
  return (TOTAL.test(first) || NOTE.test(first)) && !cells.some((cell) => isIp(cell) || matchStatus(cell))
}
