import type { Identity } from './identity/identity'
import { isTelling, keysOfName, type Name, nameOf, stem, wordsOf } from './identity/name'
import { isLibrary } from './identity/package'
import { relate } from './identity/relate'

/** Prose that names products without listing them: a description, or the name of a flaw. */
export interface Mentions {
  keys: string[]
  includes(identity: Identity): boolean
}

const LONGEST = 4000
const WEAKNESS =
  /(sql|命令|代码|模板)?注入|远程|任意|未授权|未经|反序列化|文件(上传|读取|包含)|信息泄[露漏]|权限|身份|认证|越权|目录|路径|跨站|拒绝服务|缓冲区|前台|后台|存在|漏洞|\b(sql injection|remote code|rce|xss|ssrf|xxe|vulnerability)\b/i
/** A word that is written like a name, or that stands where a name would. */
const NAME_LIKE =
  /[\w.+-]*[A-Z][\w.+-]*|[a-z]+[\d_-][\w.+-]*|[\w.+-]+(?= +(?:v?\d|before|through|prior|versions?|package|library|module|plugin|kernel|up to))|(?<=\b(?:in|package|library|module) )[\w.+-]+/g
const PLAIN_ENGLISH = new Set(
  'this that these there it is when if as at an issue was note some certain multiple before through versions affected'.split(
    ' ',
  ),
)

export function readMentions(written: string, isFlawName: boolean): Mentions {
  const text = written.slice(0, LONGEST).normalize('NFKC')
  const all = wordsOf(text)
  const names = new Set(
    (isFlawName || /\p{sc=Han}/u.test(text) ? all : wordsOf(text.match(NAME_LIKE)?.join(' ') ?? ''))
      .filter((word) => isTelling(word) && !PLAIN_ENGLISH.has(word))
      .map(stem),
  )
  // Two words may be written as one, and "Linux kernel" or "Apache HTTP Server" has a shorter name.
  const phrases = all.flatMap((_, index) =>
    [1, 2, 3].flatMap((length) => {
      const words = all.slice(index, index + length)
      const joined = nameOf(words.join(' '), null).words.join('')
      return words.includes(joined) ? [] : [stem(joined)]
    }),
  )
  const chinese = all.filter((word) => /\p{sc=Han}/u.test(word)).join(' ')
  const lead = isFlawName ? nameOf(text.split(WEAKNESS)[0] ?? '', null) : null
  const terms = new Set([...names, ...phrases.filter(isTelling)])

  const isMentioned = ({ words, chinese: own }: Name, isPackage: boolean): boolean => {
    const first = words.find(isTelling)
    if (terms.has(stem(words.join(''))) || (own.length > 1 && chinese.includes(own))) return true
    if (first?.endsWith('bsd') && terms.has('bsd')) return true
    return first !== undefined && names.has(stem(first)) && (!isPackage || first === words[0])
  }
  return {
    keys: [
      ...terms,
      ...keysOfName({ words: [], chinese, vendors: [] }),
      ...(lead ? [...keysOfName(lead), ...lead.vendors] : []),
    ],
    includes: (identity) =>
      identity.names.some(
        (name) =>
          (lead && relate(name, lead) !== null) || isMentioned(name, isLibrary(identity.package?.ecosystem)),
      ),
  }
}
