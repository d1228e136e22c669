import { wordOf } from '@/lib/base/tables/cells'
import { UNIT_HEADING } from '@/lib/evidence/model/host-words'

// One line of a pasted list of units, as it stands in a chat message, a document or a sheet.

export interface UnitLine {
  name: string
  /** A person and a telephone number, as written. */
  contact: string
  addresses: string[]
  /** Cells that are none of these. */
  more: string[]
}

const ADDRESS = /(?<![^\s,;，；、:：<>(（])[^\s,;，；、:：<>(（]*@[^\s,;，；、<>)）]*/g
const EDGES = /^[\s,;，；、:：|<>/]+|[\s,;，；、:：|<>/。]+$/g
const NAME_HEADING = /^(名称|name|units)$/
const CONTACT_HEADING = /联系|联络|负责人|责任人|姓名|电话|手机|座机|contact|phone|mobile|^tel|person/
const SPARE_HEADING = /^(序号|编号|no|#|)$|mail|邮[箱件]/
const TITLE = /^[^\t]*(名单|名录|清单|列表|通讯录|如下|list of units|unit list)[:：]?$/i

/** No name starts like this. */
const MARK =
  /^([-*•·]\s+|[•·①-⑳⒈-⒛]\s*|[(（[【]([\d０-９]{1,4}|[一二三四五六七八九十]{1,3})[)）\]】][.、]?\s*|[一二三四五六七八九十]{1,3}[、.．]\s*|[\d０-９]{1,4}([、)）]|[.．:：](?!\d))\s*)/
/** 301 医院 starts like this too, so it counts only in a run of numbers. */
const NUMBER = /^(\d{1,4})[\s.．,，]+(?=\S)/

const PHONE = /(?<![a-z\d])(\+?\d(?:[ -]?\d){6,}|[(（]0\d{2,3}[)）] ?\d{7,8})(?!\d)/i
const LABEL =
  /(联[系络](人|员|电话|方式)|负责人)|(电话|手机号?|邮箱|\b(contact|tel|phone|mobile|e-?mail))\s*[:：]/i
/** The commonest. Beside a telephone number, any short word is a person's name. */
const SURNAMES =
  '王李张刘陈杨黄赵吴周徐孙马朱胡郭何高林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘于蒋蔡余杜叶程苏魏吕丁任沈姚卢姜崔钟谭陆汪范金石廖贾夏韦付傅方白邹孟熊秦邱江尹薛闫段雷侯龙史陶黎贺顾毛郝龚邵万钱严覃武戴莫孔向汤常温康施文牛樊葛邢安齐易乔伍庞颜倪庄聂章鲁岳翟殷詹申欧耿关兰焦俞左柳甘祝包宁尚符舒阮柯纪梅童凌毕单季裴霍涂成苗谷盛曲翁'
const PERSON = new RegExp(
  `^([${SURNAMES}]\\p{sc=Han}{1,2}|[${SURNAMES}](主任|科长|处长|局长|院长|老师|经理)|[老小][${SURNAMES}])$`,
  'u',
)
const ORGANISATION =
  /(局|院|校|所|站|处|科|室|部|委|办|厂|馆|队|区|县|镇|乡|市|园|行|社|店|会|中心|公司|中学|小学|大学|街道)$|&|\b(co|ltd|inc|llc|office|branch)\b/i

function trimmed(text: string): string {
  return text.replace(/[(（]\s*[)）]/g, '').replace(EDGES, '')
}

function isPerson(text: string): boolean {
  return PERSON.test(text) && !ORGANISATION.test(text)
}

/** `read` gives `null` for a line that is empty, a title or the header. */
export function createLineReader(lines: string[]): {
  read(at: number): UnitLine | null
  ignoredColumns: string[]
} {
  const filled = [...lines.keys()].filter((at) => trimmed(lines[at] ?? '') !== '')
  const first = TITLE.test(lines[filled[0] ?? -1]?.trim() ?? '') ? filled[1] : filled[0]
  const header = findHeader(lines[first ?? -1] ?? '')
  const numbers = new Set(lines.map((line) => Number(NUMBER.exec(line.trim())?.[1])))

  function withoutNumber(line: string): string {
    const number = Number(NUMBER.exec(line)?.[1])
    if (MARK.test(line)) return line.replace(MARK, '')
    const isInRun =
      number >= 0 && number <= lines.length + 100 && (numbers.has(number - 1) || numbers.has(number + 1))
    return isInRun || number === 1 ? line.replace(NUMBER, '') : line
  }

  function read(at: number): UnitLine | null {
    const line = lines[at] ?? ''
    if (first === undefined || at < first || (header && at === first) || trimmed(line) === '') return null
    const addresses = line.match(ADDRESS) ?? []
    const text = line.replace(ADDRESS, '').replace(/(电子)?邮箱\s*[:：]|\be-?mail\s*:/gi, '')
    const cells = text.split(header?.separator ?? '\t').map(trimmed)
    if (header && header.width > 1 && cells.length > 1 && cells.length <= header.width) {
      const contact = header.contacts.map((column) => cells[column]).filter(Boolean)
      return {
        name: withoutNumber(cells[header.name] ?? ''),
        contact: contact.join(' '),
        addresses,
        more: [],
      }
    }
    const given = text.split('\t').map(trimmed).filter(Boolean)
    // A sheet's first column often numbers its rows.
    const isNumbered =
      given.length > 1 && (/^\d{1,6}$/.test(given[0] ?? '') || given[0]?.replace(MARK, '') === '')
    const [lead = '', ...rest] = isNumbered ? given.slice(1) : given
    const { name, contact } = splitContact(isNumbered ? lead : withoutNumber(lead))
    const isContact = (cell: string, column: number): boolean =>
      PHONE.test(cell) ||
      LABEL.test(cell) ||
      isPerson(cell) ||
      (PHONE.test(rest[column + 1] ?? '') && !ORGANISATION.test(cell))
    const contacts = [contact, ...rest.filter(isContact)].filter(Boolean)
    return {
      name,
      contact: contacts.join(' '),
      addresses,
      more: rest.filter((cell, column) => !isContact(cell, column)),
    }
  }

  return { read, ignoredColumns: header?.ignored ?? [] }
}

interface Header {
  separator: RegExp
  width: number
  name: number
  contacts: number[]
  ignored: string[]
}

function findHeader(line: string): Header | null {
  const separator = [/\t/, /[,，]/, /[;；]/, /\|/].find((each) => each.test(line)) ?? /\s+(?=\p{sc=Han})/u
  const cells = line.split(separator).map(trimmed)
  const words = cells.map(wordOf)
  const named = words.findIndex((word) => UNIT_HEADING.test(word) && !/^(主管|管理)/.test(word))
  const name = named >= 0 ? named : words.findIndex((word) => NAME_HEADING.test(word))
  if (name < 0) return null
  const others = [...words.keys()].filter((at) => at !== name && !SPARE_HEADING.test(words[at] ?? ''))
  const contacts = others.filter(
    (at) => CONTACT_HEADING.test(words[at] ?? '') || NAME_HEADING.test(words[at] ?? ''),
  )
  const ignored = others.filter((at) => !contacts.includes(at)).map((at) => cells[at] ?? '')
  // Between spaces an empty cell leaves no trace, so such lines are read by their look.
  return /[\t,，;；|]/.test(line)
    ? { separator, width: cells.length, name, contacts, ignored }
    : { separator, width: 1, name, contacts: [], ignored: [] }
}

/** A contact starts at a label, a telephone number, or a person's name that stands apart. */
function splitContact(text: string): Pick<UnitLine, 'name' | 'contact'> {
  const [label, phone] = [LABEL.exec(text)?.index ?? text.length, PHONE.exec(text)?.index ?? text.length]
  let start = Math.min(label, phone)
  const head = text.slice(0, start).replace(/[\s,;，；、:：|/(（-]+$/, '')
  // A Latin name has spaces of its own.
  const last = (
    /\p{sc=Han}/u.test(head)
      ? /[\s,;，；、:：|/(（—-]([^\s,;，；、:：|/(（—-]+?)[)）]?$/
      : /(?:[,;:|(]| -)([^,;:|(]+)$/
  ).exec(head)
  const word = last?.[1]?.trim() ?? ''
  const isBeforePhone =
    phone < label && !ORGANISATION.test(word) && /^(\p{sc=Han}{2,4}|[a-z .'-]+)$/iu.test(word)
  if (last && last.index > 0 && (isPerson(word) || isBeforePhone)) start = last.index
  else if (start < text.length) start = head.length
  const contact = trimmed(text.slice(start).replace(/^[\s—-]+/, '')).replace(/^[(（]([^()（）]*)[)）]$/, '$1')
  return {
    name: trimmed(text.slice(0, start)),
    contact: trimmed(contact.replace(/^(联[系络][人员]|contact)(?=[\s:：])/i, '')),
  }
}
