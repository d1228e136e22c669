import type { Phrase } from '@/lib/base/language'
import { cleanCell, wordOf } from '@/lib/base/tables/cells'
import { matchColumns } from '@/lib/base/tables/columns'
import { HOST_HEADINGS, isSecretHeading, SYSTEM_HEADING, UNIT_HEADING } from '@/lib/evidence/model/host-words'
import type { Field } from '../model'

const LONGEST_HEADING = 80
const SOFTWARE =
  '(installed|已?安装的?|基础|应用|主要|运行|部署|所用|使用的?|开源|第三方)?(software|products?|components?|applications?|apps?|packages?|pkg|librar(y|ies)|dependency|artifact(id)?|programs?|os|operatingsystem|platform|middleware|database|db|dbms|framework|runtime|webserver|appserver|applicationserver|model|软件包?|軟[體件]|产品|產品|组件|应用(程序|服务器)?|程序|包|依赖|操作系统|作業系統|中间件|数据库|(开发)?框架|(开发|编程)语言|programminglanguage|运行环境|web(服务器?|容器|中间件)|缓存|消息队列|(设备|产品|规格|品牌)?型号)(names?|type|list|名称?|名稱|类型|列表|清单|信息)?'
const VERSION = '(versions?|ver|release|版本[号號]?)(number|no|info|信息)?'

/** It stands for the unit only where no column names one. */
const DEPARTMENT =
  /^((owning)?(department|dept|division|branch|site)(name)?|(所属|归属|使用|责任|所在|主管|管理)?(部门|部門|科室|处室|院系|学院|院区)(名称)?)$/

/** Beyond those of a triage's host table. Written as `wordOf` leaves them. */
const HEADINGS: [Field, RegExp][] = [
  ['product', new RegExp(`^${SOFTWARE}((and|[及和与&/+、])(${VERSION}|${SOFTWARE}))*$`)],
  [
    'vendor',
    /^((software|product)?(vendor|manufacturer|publisher|supplier)(name)?|(软件|产品|设备|生产|开发)?(厂商|厂家|供应商|品牌)(名称)?)$/,
  ],
  ['purl', /^(purl|packageurl)$/],
  ['cpe', /^cpe(23|22|name|uri)?$/],
  [
    'findings',
    /^((cves?|cnn?vd)(ids?|list|numbers?|references?|编?号)?|vuln(erability)?(ids?)?|漏洞(cve)?编号)$/,
  ],
  [
    'criticality',
    /^((asset|business)?(criticality|importance)|priority|(资产|系统|业务)?(重要(程度|性|等级|级别)|关键程度)|资产(等级|级别))$/,
  ],
  ['owner', /^((asset|system|business|technical)owner|(资产|系统|运维|业务|安全)(负责|责任|联系)人|管理员)$/],
  ['unit', UNIT_HEADING],
  ['unit', DEPARTMENT],
  ['system', SYSTEM_HEADING],
  [
    'exposure',
    /^(public(facing)?|externallyfacing|(是否)?(面向|连接?|暴露[在于]?)(互联网|公网|外网)|是否(公网|外网|互联网)(访问|开放)?)$/,
  ],
  ['ip', /^(ips|ipaddresses|(业务|内部|私网|私有|设备|局域网)ip(地址)?|ip位址)$/],
  [
    'host',
    /^((dns|vm|node|instance|ci)name|node|instance|endpoint|(虚拟机|实例|节点|云主机)(名称?)?|主機(名稱?)?|(host|主机名?)[/或]ip(地址)?|ip[/或](host(name)?|主机名?|域名))$/,
  ],
]
/** Tenable's exports have a reader of their own, but their header is found like any other. */
const TENABLE = /^"?(asset|definition)\.[a-z][\w.]*"?$/
const SHARED_FIELDS = ['host', 'ip', 'product', 'version', 'exposure', 'owner'] as const
const ENDS_IN_VERSION =
  /\s*[-_(（]?(versions?|(?<![a-z])ver\.?|版本[号號]?)[ _]?(number|no\.?|info|信息)?[)）]?$/i
/** Such a version is not the one that is installed. */
const OTHER_VERSION =
  /fix|patched|latest|target|recommend|availab|new|previous|old|affected|safe|upgrade|^(ip|tls|ssl|snmp|cvss|plugin|template|document)$|修复|最新|目标|建议|推荐|影响|安全|升级|历史|^[原旧新]|模板|文档|协议/
const ANY_PRODUCT =
  /^(software|sw|product|component|application|app|package|pkg|library|service|installed|deployed|detected|current|actual|exact|full|running|firmware|build|release|asset|system|软件|产品|组件|应用|程序|服务|当前|目前|现有|现用|在用|实际|已?安装|部署|运行|使用|具体|详细|固件|资产|系统|的)*$/
const KIND =
  /^(语言|框架|中间件|容器|引擎|环境|浏览器|虚拟化|language|framework|middleware|engine|runtime|browser)$/
const APPLICATION = /^(app(lication)?(name)?|应用(名称?)?)$/
const NAMES_ANYTHING = /^(name|名称|(业务|信息|应用)?系统(名称)?|system(name)?|service(name)?|服务(名称)?)$/

/** Without the marks that forms add, as in "*版本（必填）". */
function bare(heading: string): string {
  return cleanCell(heading)
    .replace(/(?<=软件|产品|组件|中间件|数据库|名称|版本|software|product|version) ?\d$/i, '')
    .replace(/[*＊:：?？"#]/g, '')
    .replace(/(?<=.)[(（](?!version|版本)[^()（）]*[)）]\s*$/i, '')
    .trim()
}

export function matchField(heading: string): Field {
  if (heading.length > LONGEST_HEADING || isSecretHeading(heading)) return 'ignore'
  const text = bare(heading)
  // A heading in two languages, as in "主机名 Hostname", goes by its Chinese half.
  const halves = /^([^/]*\p{sc=Han})[ /]+([a-z][a-z ]*)$/iu.exec(text)?.slice(1) ?? []
  return [text, ...halves].map(fieldOfWords).find((field) => field !== 'ignore') ?? 'ignore'
}

function fieldOfWords(text: string): Field {
  const word = wordOf(text)
  if (word === '') return 'ignore'
  const [column] = matchColumns([text], HOST_HEADINGS)
  const field =
    SHARED_FIELDS.find((each) => each === column) ?? HEADINGS.find(([, words]) => words.test(word))?.[0]
  if (field) return field
  return ENDS_IN_VERSION.test(text) && !OTHER_VERSION.test(wordOf(subjectOf(text))) ? 'version' : 'ignore'
}

export function countHeadings(cells: string[]): number {
  return cells.filter((cell) => TENABLE.test(cell) || matchField(cell) !== 'ignore').length
}

/** What a version or vendor heading is about: "Tomcat" in "Tomcat版本". */
export function subjectOf(heading: string): string {
  const text = bare(heading)
  const subject = text.replace(ENDS_IN_VERSION, '')
  return subject === text ? '' : subject.replace(/^版本[号號]?[ /]*$/, '').trim()
}

export function fitsAnyProduct(versionHeading: string): boolean {
  return ANY_PRODUCT.test(wordOf(subjectOf(versionHeading)))
}

function stemOf(text: string): string {
  return wordOf(text)
    .replace(/(name|type|名称?|类型)$/, '')
    .replace(/operatingsystem|操作系统/, 'os')
    .replace(/database|数据库/, 'db')
}

/**
 * The column that a version column is named after, or -1: "中间件名称" for "中间件版本", "Operating system" for
 * "OS version". A kind of software may be shortened on either side, as 语言版本 is beside 开发语言.
 */
function findNamesake(headings: string[], version: number): number {
  const written = subjectOf(headings[version] ?? '')
  const subject = stemOf(written)
  if (subject === '') return -1
  const isExact = (heading: string): boolean => stemOf(bare(heading)) === subject
  const isShortened = (heading: string): boolean => {
    const [one, other] = [wordOf(written), wordOf(bare(heading)).replace(/(name|type|名称?|类型)$/, '')]
    const shorter = one.length < other.length ? one : other
    const isSoftware =
      matchField(heading) === 'product' || (KIND.test(shorter) && !/^(是否|is|has)/.test(other))
    return shorter !== '' && one.endsWith(shorter) && other.endsWith(shorter) && isSoftware
  }
  // The nearest on the left first, since a header may repeat a pair of columns.
  const columns = [...headings.keys()].filter((at) => at !== version && !isSecretHeading(headings[at] ?? ''))
  const ordered = [...columns.filter((at) => at < version).reverse(), ...columns.filter((at) => at > version)]
  if (isShortened(headings[version - 1] ?? '') && ordered[0] === version - 1) return version - 1
  // A plain "软件版本" goes with the software before it, whatever that column is called.
  const tests =
    fitsAnyProduct(headings[version] ?? '') && subject !== '系统' ? [isExact] : [isExact, isShortened]
  return tests.flatMap((test) => ordered.filter((at) => test(headings[at] ?? '')))[0] ?? -1
}

/** What each column of a header is read as, until the user says otherwise. */
export function guessFields(headings: string[]): Field[] {
  const fields = headings.map(matchField)
  const versions = columnsWith(fields, 'version').map((at) => headings[at] ?? '')
  const hasOtherName = (at: number): boolean =>
    fields.some((field, other) => other !== at && ['host', 'ip'].includes(field))
  for (const at of columnsWith(fields, 'version').map((version) => findNamesake(headings, version))) {
    const heading = headings[at] ?? ''
    const isFree =
      fields[at] === 'ignore' ||
      (fields[at] === 'system' && NAMES_ANYTHING.test(wordOf(bare(heading)))) ||
      (fields[at] === 'host' && NAMES_ANYTHING.test(wordOf(bare(heading))) && hasOtherName(at))
    if (isFree) fields[at] = 'product'
  }
  // Beside a version and no other product, "Name" is the product's.
  if (!fields.includes('product') && versions.some(fitsAnyProduct)) {
    const at = headings.findLastIndex((heading) => NAMES_ANYTHING.test(wordOf(bare(heading))))
    if (at >= 0) fields[at] = 'product'
  }
  // With no host at all, the application is what its components are installed in.
  const application = headings.findIndex((heading) => APPLICATION.test(wordOf(bare(heading))))
  if (
    application >= 0 &&
    !hasOtherName(-1) &&
    columnsWith(fields, 'product').length > 1 &&
    fields[application + 1] !== 'version'
  ) {
    fields[application] = 'host'
  }
  const hosts = columnsWith(fields, 'host')
  const ranked = matchColumns(
    hosts.map((at) => bare(headings[at] ?? '')),
    HOST_HEADINGS,
  )
  const best = hosts[Math.max(0, ranked.indexOf('host'))]
  const isSystem = (at: number): boolean => SYSTEM_HEADING.test(wordOf(bare(headings[at] ?? '')))
  for (const at of hosts) {
    // With neither a name nor an address, a system is all that a row says of its host.
    if (isSystem(at) && (at !== best || fields.includes('ip'))) fields[at] = 'system'
    else if (at !== best) fields[at] = 'ignore'
  }
  return withOneUnit(headings, fields)
}

export function isDepartment(heading: string): boolean {
  return DEPARTMENT.test(wordOf(bare(heading)))
}

/** Of 主管单位, 所属单位 and 部门, the one that most plainly has the host. */
function withOneUnit(headings: string[], fields: Field[]): Field[] {
  const rank = (at: number): number => {
    const word = wordOf(bare(headings[at] ?? ''))
    return DEPARTMENT.test(word) ? 2 : Number(/^(主管|管理|填报|建设)/.test(word))
  }
  const [best] = columnsWith(fields, 'unit').sort((a, b) => rank(a) - rank(b))
  return fields.map((field, at) => (field === 'unit' && at !== best ? 'ignore' : field))
}

/** The columns that describe one product. A row may have several: system, middleware, database. */
export interface Slot {
  product?: number
  version?: number
  vendor?: number
  /** The product that a heading such as "Tomcat version" names. */
  named?: string
}

export function columnsWith(fields: Field[], field: Field): number[] {
  return fields.flatMap((each, at) => (each === field ? [at] : []))
}

export function slotsOf(headings: string[], fields: Field[]): Slot[] {
  const slots: Slot[] = columnsWith(fields, 'product').map((product) => ({ product }))
  const headingAt = (at = -1): string => headings[at] ?? ''
  const loose = columnsWith(fields, 'version').filter((version) => {
    const namesake = findNamesake(headings, version)
    const slot = slots.find((each) => each.version === undefined && each.product === namesake)
    if (slot) slot.version = version
    return !slot
  })
  for (const version of loose) {
    const free = slots.filter((slot) => slot.version === undefined)
    const nearest = free.findLast(({ product = 0 }) => product < version) ?? free[0]
    const isGeneral = fitsAnyProduct(headingAt(version))
    if (isGeneral && nearest) nearest.version = version
    // The user marked a column such as "Tomcat" as holding versions.
    else if (matchField(headingAt(version)) !== 'version')
      slots.push({ version, named: headingAt(version) || undefined })
    else slots.push({ version, named: isGeneral ? undefined : subjectOf(headingAt(version)) })
  }
  // Given to the wrong product, a vendor would make a true match look like a namesake.
  for (const vendor of columnsWith(fields, 'vendor')) {
    const beside = [vendor + 1, vendor - 1].map((at) =>
      slots.find((slot) => slot.product === at || slot.version === at),
    )
    const slot =
      slots.length === 1 ? slots[0] : beside.find((each) => each && isPlainProduct(headingAt(each.product)))
    if (slot && isPlainProduct(headingAt(slot.product))) slot.vendor ??= vendor
  }
  return slots
}

/** Says which product a plain "Version" went to, where another has none and might have been meant. */
export function warningOfPairing(headings: string[], fields: Field[]): Phrase | null {
  const slots = slotsOf(headings, fields)
  if (slots.every(({ version }) => version !== undefined)) return null
  const guessed = slots.find(
    ({ product = -1, version = -1 }) =>
      headings[product] && headings[version] && findNamesake(headings, version) !== product,
  )
  if (!guessed) return null
  const [product, version] = [headings[guessed.product ?? -1], headings[guessed.version ?? -1]]
  return {
    en: `The column “${version}” was taken as the version of “${product}”. If it belongs to another, leave “${product}” out or rename the column.`,
    zh: `“${version}”列已按“${product}”的版本读取。若它属于其他软件，请不读取“${product}”列或修改列名。`,
  }
}

/** Beside a system or a database, "vendor" is usually the hardware's. */
function isPlainProduct(heading: string): boolean {
  return !/^(os|db)\b|operating|middleware|database|操作系统|中间件|数据库/i.test(heading)
}
