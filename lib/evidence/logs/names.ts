import type { LogRecord } from './record'

/** Words that say only that it is a flaw, or an id, which is sought by itself. */
const FILLER =
  /\b(?:CVE|CNN?VD|XVE|QVD|GHSA)-[\w-]+|\b(?:vulnerabilit(?:y|ies)|flaws?|security|multiple|products?|in|of|the|and|an?|via)\b|安全(?=漏洞)|漏洞|存在|风险|通告|预警|通报|关于|的/gi
const KINDS = new RegExp(
  [
    String.raw`\b(?:remote|local|arbitrary|unauthenticated|unauthori[sz]ed|improper|missing|insecure|untrusted|critical|high|unspecified|code|commands?|os|execution|injection|sqli?|rce|xss|xxe|ssrf|csrf|lfi|rfi|cross|site|scripting|server|side|request|forgery|files?|uploads?|download|read|write|inclusion|path|directory|traversal|deseriali[sz]ation|data|authentication|authori[sz]ation|auth|access|control|bypass|privilege|escalation|elevation|information|disclosure|leak|denial|service|dos|buffer|heap|stack|overflow|weak|default|password|input|validation|web|http|webshell|backdoor|attack|exploit|\d?day|zero|test)\b`,
    '远程|本地|任意|未经?授权|未认证|前台|后台|高危|严重|代码|命令|执行|注入|跨站|脚本|请求|伪造|服务[器端]?|文件|上传|下载|读取|写入|删除|包含|路径|目录|遍历|穿越|反序列化|身份|认证|验证|鉴权|权限|访问|控制|绕过|提升|提权|越权|敏感|信息|泄[露漏]|拒绝|缓冲区|溢出|弱口令|弱密码|默认|口令|密码|后门|逻辑|缺陷|攻击|系统|平台|软件|应用|网站|组件|接口|多个|某',
  ].join('|'),
  'gi',
)
const WORD = /[a-z\d]+|\p{sc=Han}+/giu
/** A shorter one turns up by chance. */
const SHORTEST = { latin: 3, han: 2 }

/**
 * Matches a flaw's name as a phrase anywhere, or word by word in an alert's name, where makers add and
 * reorder words. `null` for a name such as "SQL injection", which says only what kind of flaw it is.
 */
export function nameMatcher(
  name: string,
  hasCveId: boolean,
): { needles: string[]; matches(record: LogRecord, readings: string[]): boolean } | null {
  const bare = name.normalize('NFKC').replace(FILLER, ' ')
  const own = listWords(bare.replace(KINDS, ' '))
  const isTelling = (word: string): boolean => word.length >= SHORTEST[/^\w/.test(word) ? 'latin' : 'han']
  const [needle] = own.filter(isTelling).sort((a, b) => b.length - a.length)
  if (!needle) return null
  const words = listWords(bare.replace(KINDS, ' $& '))
  const source = words.join(String.raw`[^a-z\d\p{sc=Han}]{0,3}`)
  const phrase = new RegExp(source.replace(/^\w/, '(?<![a-z])$&').replace(/\w$/, '$&(?![a-z])'), 'iu')
  return {
    needles: [needle],
    matches({ alert }, readings) {
      const said = alert?.toLowerCase()
      // A product's flaws share names. If the alert gives a CVE id, that says whether it is this one.
      if (hasCveId && /cve[-_]\d{4}[-_]\d{4}/.test(said ?? '')) return false
      return (
        (said !== undefined && words.every((word) => said.includes(word))) ||
        readings.some((each) => phrase.test(each))
      )
    },
  }
}

function listWords(text: string): string[] {
  return text.toLowerCase().match(WORD) ?? []
}
