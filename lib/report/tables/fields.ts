import type { Phrase } from '@/lib/base/language'
import { wordOf } from '@/lib/base/tables/cells'

// What a column can be filled with, and the headings that propose it. The first that fits wins.

const COUNT = '(数量?|台数|个数|总数)$'
const counting = (words: string, english: string): RegExp =>
  new RegExp(
    `^(?!.*(系统|单位|漏洞|次)总?[个]?数量?$).*(${words}).*${COUNT}|^(numberof|noof)?(${english})(hosts|assets|servers)$`,
  )

export const FIELDS = {
  serial: [{ en: 'Row number', zh: '序号' }, /^(序号|序|编号|no|#|sn|serial(no|number)?)$/],
  hostsUnknown: [
    { en: 'Number of hosts to verify', zh: '待核实主机数' },
    counting('待核实|待确认|不明', 'unknown|unverified'),
  ],
  hostsUnfixed: [
    { en: 'Number of hosts not fixed', zh: '未修复主机数' },
    counting('[未待](完成)?(修复|整改|处置)', 'unfixed|unpatched'),
  ],
  hostsFixed: [{ en: 'Number of hosts fixed', zh: '已修复主机数' }, counting('修复|整改', 'fixed|patched')],
  hostsExposed: [
    { en: 'Number of hosts exposed', zh: '暴露主机数' },
    counting('(?<![未非不])(暴露|互联网|公网)', 'exposed'),
  ],
  hostsAffected: [
    { en: 'Number of hosts affected', zh: '受影响主机数' },
    counting('(?<![不未])(受影响|涉及|存在漏洞)', 'affected'),
  ],
  replied: [
    { en: 'Has it been checked?', zh: '是否已排查' },
    /^是否已?(开展|完成)?(排查|自查|反馈)$|^checked$/,
  ],
  compromised: [
    { en: 'Compromised?', zh: '是否被入侵' },
    /(是否|有无).*(入侵|失陷|攻陷|被控|攻击成功)|^compromised$/,
  ],
  attacked: [
    { en: 'Traces of attack?', zh: '是否有攻击痕迹' },
    /(是否|有无).*(攻击|利用痕迹)|^攻击痕迹$|^attacked$/,
  ],
  exposed: [
    { en: 'Exposed?', zh: '是否暴露' },
    /是否.*(暴露|互联网|公网|对外)|^(互联网)?暴露(情况)?$|^(exposed|exposure|internetfacing)$/,
  ],
  fixed: [
    { en: 'Fixed?', zh: '是否已修复' },
    /是否已?(完成)?(修复|整改)(完成|完毕)?$|^(fixed|patched|remediated)$/,
  ],
  affected: [
    { en: 'Affected?', zh: '是否受影响' },
    /是否(受.*影响|(使用|部署|存在)受影响|涉及(该|此)?(漏洞)?$|存在.*漏洞)|^(affected|vulnerable)$/,
  ],
  remediation: [
    { en: 'State of fixing', zh: '整改情况' },
    /(整改|修复|处置)(情况|状态|进展|进度|结果)$|^remediation(status)?$/,
  ],
  status: [
    { en: 'Finding', zh: '排查结论' },
    /(排查|自查|核查)(结果|结论|情况)$|^(受?影响情况|状态|status|finding|result)$/,
  ],
  measure: [
    { en: 'Measure taken', zh: '处置措施' },
    /^(?!.*(下一步|计划|拟|建议)).*(措施|(修复|整改|处置)方式)$|^(measures?|actions?)(taken)?$/,
  ],
  retestDate: [{ en: 'Retest date', zh: '复测日期' }, /复[测核查](日期|时间)$|^retest(date|ed)?$/],
  fixDate: [
    { en: 'Date of the fix', zh: '修复日期' },
    /^(?!.*(计划|预计|拟)).*(修复|整改|处置)(完成)?(日期|时间)$|^(fixdate|datefixed|fixedon)$/,
  ],
  today: [{ en: 'Today’s date', zh: '填报日期' }, /(填报|填表|报送|上报)(日期|时间)$|^reportdate$/],
  flawId: [{ en: 'Vulnerability id', zh: '漏洞编号' }, /漏洞编号$|^cve(编号|号|id)?$|^vulnerabilityid$/],
  rating: [{ en: 'The notice’s rating', zh: '漏洞等级' }, /(漏洞|危害)(等级|级别)$|^severity$/],
  level: [{ en: 'Risk level', zh: '风险等级' }, /风险(等级|级别)$|^risk(level)?$/],
  flawName: [
    { en: 'Vulnerability name', zh: '漏洞名称' },
    /(漏洞|隐患)名称$|^(涉及)?漏洞$|^vulnerability(name)?$/,
  ],
  phone: [
    { en: 'Contact’s phone', zh: '联系电话' },
    /^(?!.*(责任人|负责人|厂商|运维|领导)).*(电话|手机号?码?|联系方式)$|^(tele)?phone$/,
  ],
  contact: [
    { en: 'Contact', zh: '联系人' },
    /^(单位)?(联系|联络|填报|填表)[人员](姓名)?$|^contact(person|name)?$/,
  ],
  owner: [{ en: 'Host’s owner', zh: '责任人' }, /^(系统|资产)?(责任人|负责人|管理员)$|^owner$/],
  unit: [
    { en: 'Unit', zh: '单位' },
    /^(所属|责任|填报|排查|涉及|下属)?(单位|机构|学校|医院|企业)(名称|全称)?$|^(unit|organi[sz]ation)(name)?$/,
  ],
  system: [
    { en: 'System', zh: '系统名称' },
    /^(所属|涉及|受影响)?(信息|业务|应用)?系统(名称)?$|(?<!操作)系统名称$|^system(name)?$/,
  ],
  ip: [{ en: 'IP address', zh: 'IP地址' }, /^(受影响)?(资产|主机|服务器|设备|内网|系统)?ip(地址|address)?$/],
  host: [
    { en: 'Host', zh: '主机名称' },
    /^(受影响)?(主机|资产|服务器|设备)(名称?)?$|^(host|asset|server)(name)?$/,
  ],
  newVersion: [
    { en: 'Version after the fix', zh: '修复后版本' },
    /(修复|升级|整改)后的?版本号?$|^newversion$/,
  ],
  currentVersion: [{ en: 'Version now', zh: '当前版本' }, /(当前|现用|现有)版本号?$|^currentversion$/],
  version: [
    { en: 'Version as found', zh: '排查时版本' },
    /^(?!.*(操作系统|安全|修复版|目标)).*版本(号|信息)?$|^version$/,
  ],
  product: [
    { en: 'Product', zh: '产品' },
    /^(涉及|受?影响|使用)?的?(产品|组件|软件)(名称)?$|^(product|software|component)$/,
  ],
  notes: [{ en: 'Notes of the answers', zh: '补充说明' }, /^(情况|补充)说明$/],
  unknown: [{ en: '“Not verified”', zh: '“待核实”' }, /$^/],
} as const satisfies Record<string, readonly [Phrase, RegExp]>
export type Field = keyof typeof FIELDS

/** Before the heading of one of the inventory's further columns. */
export const DETAIL = 'detail:'

/** A sender may fill these in beforehand, to say what a row is for. */
export const NAMING_FIELDS: string[] = [
  'serial',
  'unit',
  'system',
  'host',
  'ip',
  'flawId',
  'flawName',
  'product',
  'rating',
] satisfies Field[]

/** "Yes" under such a heading is the opposite of what its words suggest. */
const NEGATED = /是否.*[未不无非]/
const GRADE = /等保|等级保护|定级/
const FOR_PEOPLE = /备注|其他|签字|签名|盖章|意见|^(remarks?|notes?|comments?|signature)$/

function plain(heading: string): string {
  return wordOf(heading).replace(/\([^()]*\)|[*:?]/g, '')
}

/** The lowest heading alone, and then with those above it: 已修复 under 主机数量 is a count. */
export function findField(heading: string): Field | null {
  const levels = heading.split(' / ').map(plain)
  const [own = '', group = ''] = levels.toReversed()
  if (NEGATED.test(own)) return null
  // Whose phone it is, only the heading above says.
  const readings =
    /电话|手机|联系方式|^(编号|日期|时间)$/.test(own) || /数量?$/.test(group)
      ? [group + own, own + group]
      : [own, group + own]
  for (const reading of readings.filter(Boolean)) {
    const found = Object.entries(FIELDS).find(([, [, words]]) => words.test(reading))
    if (found) return found[0] as Field
  }
  return null
}

/** What nothing is known for is not left blank, unless it is a person's to write. */
export function proposeField(heading: string, details: string[]): string | null {
  const own = plain(heading.split(' / ').at(-1) ?? '')
  const isAlike = (name: string): boolean =>
    !own.startsWith('是否') &&
    [GRADE, /域名|网址|^url$/].some((words) => words.test(own) && words.test(plain(name))) &&
    !/编号|备案/.test(own)
  const detail = details.find((name) => plain(name) === own) ?? details.find(isAlike)
  return findField(heading) ?? (detail ? DETAIL + detail : FOR_PEOPLE.test(own) ? null : 'unknown')
}

export type Grain = 'host' | 'system' | 'unit' | 'flaw'

/** What there is one row for. With none, one row speaks for the whole notice. */
export function findGrain(fields: (string | null)[]): Grain[] {
  const has = (...wanted: Field[]): boolean => wanted.some((field) => fields.includes(field))
  const place = has('host', 'ip') ? 'host' : has('system') ? 'system' : has('unit') ? 'unit' : null
  return [...(place ? [place] : []), ...(has('flawId', 'flawName') ? ['flaw'] : [])] as Grain[]
}
