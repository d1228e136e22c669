import type { Finding } from '@/lib/base/finding'
import type { Phrase } from '@/lib/base/language'
import type { TriageCase } from '../case'
import { allHosts } from '../units'
import { assess } from '../verdict/assess'
import type { Facts } from '../verdict/facts'
import { countHosts } from '../wording/host-counts'
import { contradictions } from './contradictions'
import { LEVEL_OF_WORD, plainText } from './wordings'

// For a model's text, on top of `contradictions`. That one holds up a person's report, so it objects only when
// sure. These rules lean towards refusing, which costs nothing: the plain summary is always there.

const CLAUSE_END =
  /[.!?:](?=\s|$)|[,;()\n。，；！？：（）—]|\b(?:but|however|although|though|while|so|because)\b|但|不过|然而|因此/
/** An “and” that ends a question, as in “checked whether it applies and found no impact”. */
const NEW_CLAIM = /\band (?=(?:we|it|found|saw|confirmed|concluded)\b|(?:\w+ ){0,2}(?:no|none|not|nothing)\b)/
const CONJUNCTION = /\band\b|并且|且/
/** What follows one of these is a question or a condition, and claims nothing. */
const ASKED = /(?:\bwhether\b|^\s*(?:if|until|once)\b|是否|有无|^如果|^若).*/
const DOUBT =
  /\b(?:not|n't|cannot) (?:yet )?(?:been |be )?(?:verified|confirmed|determined|established|known|checked|ruled out)(?! (?:to|as)\b)|\b(?:unknown|unconfirmed|unverified|unclear|may|might|could|possibly|potentially)\b|(?:尚未|还未|未经|未能|未|无法|不能|尚不|有待|尚待|待)(?:核实|确认|确定|排除|明确|查明)|未知|不明|可能/g
const ADVICE = /\b(?:should|must|needs?|recommend\w*)\b|建议|应当|应尽快|须|需要|请/
/** “The affected hosts” names hosts, and says nothing new about them. */
const NAMING =
  /\b(the|all|these|those|every|each|\d+) affected\b|受影响的?(?=(?:主机|资产|系统)(?:均|已|尚|仍|中|还|未))/g

const NOT = String.raw`(?:\b(?:no|not|none|never|neither|nor|nothing|nobody|without|cannot|zero|0|free (?:of|from)|unlikely|rules? out|ruled out)\b|n't\b)`
const NOT_ZH = '(?:不|未|无|没|非|免|排除|零|(?<!\\d)0台)'
const IS = String.raw`\b(?:is|are|was|were|been|remains?|confirmed)\s+(?:(?:all|now|already|fully|also|still|confirmed|being|actively)\s+)*`

function denial({ en, zh }: Phrase, other = '(?!)'): RegExp {
  const after = `(?:${en}).*(?:\\bruled out|\\bnot (?:been )?(?:found|seen|detected|observed)|\\babsent)`
  return new RegExp(
    `${NOT}.*\\b(?:${en})|${after}|${NOT_ZH}.{0,16}(?:${zh})|(?:${zh}).{0,6}(?:不存在|未发现|已排除)|${other}`,
  )
}

const CLAIMS: Record<Exclude<keyof Facts, 'severe'>, { no: RegExp; yes: RegExp }> = {
  affected: {
    no: denial(
      {
        en: 'affect|impact|vulnerable|susceptible|at risk|appl(?:y|ies|icable)\\b|(?:use|run)s?\\b',
        zh: '影响|涉及|波及|存在.{0,4}漏洞|使用|部署',
      },
      '\\bun(?:affected|impacted)|\\bimmune|false (?:positive|alarm)|误报',
    ),
    yes: new RegExp(
      `${IS}(?:affected|impacted|vulnerable)|affects (?:us|our)|(?:确认|已|均|台|系统|资产|单位).{0,8}受.{0,6}影响`,
    ),
  },
  exposed: {
    no: denial(
      { en: 'expos|reachable|accessible|internet-facing', zh: '暴露|对外开放' },
      '\\bun(?:exposed|reachable)|(?:internal|intranet)[- ]only|仅限?内网',
    ),
    yes: new RegExp(`${IS}(?:exposed|reachable)|^\\s*exposed (?:to|on)\\b|暴露[于在]`),
  },
  attacked: {
    no: denial({ en: 'attack|traces?\\b|attempt', zh: '攻击|痕迹' }, 'logs are clean'),
    yes: new RegExp(
      `${IS}attacked|(?:traces?|attacks?|attempts?)\\b.*\\b(?:found|seen|detected|observed)|(?:发现|遭到?|存在).{0,6}攻击`,
    ),
  },
  compromised: {
    no: denial(
      { en: 'compromis|breach|intrusion|incident|hacked', zh: '入侵|攻陷|失陷|安全事件' },
      '\\buncompromised',
    ),
    yes: new RegExp(
      `${IS}(?:compromised|breached|hacked)|(?:incident|compromise|breach) (?:is confirmed|(?:has )?occurred)|(?:已|被|遭|发生).{0,4}(?:入侵|攻陷|失陷)`,
    ),
  },
  remediation: {
    no: denial(
      { en: 'fixed|patched|remediated', zh: '修复|修补' },
      '\\bun(?:fixed|patched)|fixing is incomplete',
    ),
    yes: new RegExp(
      `${IS}(?:fixed|patched|remediated|resolved|upgraded)|\\bwe (?:have )?(?:fixed|patched|upgraded)|(?:remediation|patching|fixing) (?:is|has been) (?:complete|done)|已.{0,6}(?:修复|修补|整改|升级)|(?:修复|整改)(?:完毕|完成)`,
    ),
  },
  exploited: {
    no: denial({ en: 'exploit', zh: '利用' }),
    yes: new RegExp(`${IS}exploited|(?:已|存在|正).{0,6}利用`),
  },
}

const ALL_CLEAR =
  /\b(?:are|is|remains?) (?:safe|secure|clean|fine)\b|\ball clear\b|\bin the clear\b|\bno (?:further |immediate )?(?:action|risk|threat|danger|concern|need|cause for)|nothing to (?:do|worry)|(?:无需|不必|不需要?|无须).{0,6}(?:处[置理]|整改|修复|采取|担心|行动)|(?:无|没有|不存在).{0,4}(?:风险|威胁|隐患)|是安全的|(?:系统|资产|主机)均?安全(?!事件)/
const LEVEL =
  /\b(?:risk|level|rated|rating)\b(?: \w+){0,5}? (none|low|medium|moderate|high|minimal|negligible)\b|\b(low|medium|moderate|high|minimal|negligible)[- ]risk|(?:风险|等级)[^低中高]{0,6}(?:(低|中|高)|为(无))|(低|中|高)等?风险/g
const HOSTS = /(?<![\w.-])(\d[\d,]*) ?(?:台|(?:affected )?(?:hosts?|servers?|machines?)\b)/g

/** Whether an English or Chinese text says anything that the triage has not established. */
export function hasUnprovenClaim(text: string, triage: TriageCase): boolean {
  if (contradictions(text, triage).length > 0) return true
  const { facts, verdict } = assess(triage)
  const known = knownFacts(facts)
  const counts: number[] = Object.values(countHosts(allHosts(triage)))
  const plain = plainText(text)
    .toLowerCase()
    .replace(/(?<=\d),(?=\d{3})|(?<=\p{sc=Han}) | (?=\p{sc=Han})/gu, '')
    // “Affected: no” is a denial too.
    .replace(
      /(\p{L}+): ?(no\b|none\b|否|无)/gu,
      (_, topic, word) => `${/\w/.test(word) ? 'not ' : '未'}${topic}`,
    )
  const parts = plain.split(CLAUSE_END).flatMap((clause) => clause.split(NEW_CLAIM))
  const isFalse = (clause: string): boolean => {
    const sure = clause.replace(DOUBT, ' ')
    const asserts = sure === clause && !ADVICE.test(clause)
    const claims = sure.replace(NAMING, '$1')
    const levels = [...clause.matchAll(LEVEL)].map((match) => LEVEL_OF_WORD[match.slice(1).join('')])
    return (
      (verdict.status !== 'not_affected' && ALL_CLEAR.test(clause)) ||
      levels.some((level) => level !== verdict.level) ||
      [...clause.matchAll(HOSTS)].some(([, count]) => !counts.includes(Number(count))) ||
      Object.entries(CLAIMS).some(([name, { no, yes }]) =>
        no.test(claims) ? known[name] !== 'no' : asserts && yes.test(claims) && known[name] !== 'yes',
      )
    )
  }
  return parts.some((part) => part.replace(ASKED, '').split(CONJUNCTION).some(isFalse))
}

function knownFacts({ remediation, ...facts }: Facts): Record<string, Finding> {
  const fixed = remediation === 'fixed' ? 'yes' : remediation === 'unknown' ? 'unknown' : 'no'
  if (facts.affected !== 'no') return { ...facts, remediation: fixed }
  // After a confirmed “no” the rest count as “no”, but nobody has looked.
  const seen = Object.entries(facts).map(([name, value]) => [name, value === 'yes' ? value : 'unknown'])
  return { ...Object.fromEntries(seen), affected: 'no', exploited: facts.exploited }
}
