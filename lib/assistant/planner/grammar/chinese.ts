import type { Action, Context, Grammar, Reading } from '../model'
import { COMPOUNDS, NOT_VERBS, VERBS } from '../words/chinese'
import { CONSEQUENT } from '../words/conditions'
import { anyOf } from '../words/lists'
import { type Candidate, COVERB, mainVerb, OBJECT_FIRST, STATES } from './chinese-verb'

const MANNER =
  /^(?:重新|手动|手工|临时|暂时|永久|强制|批量|逐[一个台条步]|分批|分别|统一|全面|全部|彻底|详细|深入|重点|持续|继续|进一步|及时|定期|初步|大致|远程|紧急|自动|实际|单独|好好|顺带|今[天晚]|明天|下周|每[天周月]|同步(?=[更通修记])|另|新(?![建增写搭])|去|来|要|得|应当?|需){1,4}/
const NEGATION =
  /(?:不要|(?<![识辨甄区分级类特个告判性鉴差])别(?![的人名])|不用|不必|无需|无须|不需要|暂不|先不|不得|不能直接|切勿|请勿|严禁|不急|不着急|暂缓|切忌|切不可|不准(?!确)|不许|不宜|不应|不可(?![用达信能见靠读写避])|禁止(?=擅自|私自|随意|直接|关|重启|重装|删|断电|格式化|修改))|^(?:不(?![管论])|勿)/
const CONDITION =
  /^(?:如果|如若|若|假如|倘若|要是|一旦|万一|只要|除非|如(?![何下])|当(?![前天日]))|的话$|^(?!.*[同及小暂临按准定实随平]时$).{2,}时$|的时候$|的情况下$/
/** Official prose names a case with 的: 确认感染的，立即隔离. */
const CASE = /^(?:确认|经|未|已|发现|存在|属|涉及|受|不|无|有|对|凡|符合|逾期|仍)[^是]+的$/
const AFTER = /(?:[之以]后|(?<![最然随此前稍])后)$/
const BEFORE = /(?:[之以]前|(?<![目当提此先])前)$/
const JOINING_WORD =
  /(?=然后|接着|随后|(?<!的)最后(?!一)|(?<![不合吞])并(?![发行非不没未])|(?<![不一后])再|顺便|同时(?![间段]))|(?<=[之以]后|[^最然随此前稍之以先]后)(?![台门端续缀果面的者只仍能没不会有是]|还[能会有在])|(?<=[之以]前|[^目当提此先之以]前)(?=先|请|要|务必|必须|需|记得)|(?<=[^成])(?=[就则](?:把|将|立即|马上|直接))/
/** The list mark parts nouns far more often than clauses. */
const LISTED_VERB = `、(?!${COMPOUNDS}|${anyOf(NOT_VERBS)})(?=[把将]|${anyOf([...VERBS.keys()].filter((verb) => verb.length > 1))})`

export const CHINESE: Grammar = {
  cuts: new RegExp(`${LISTED_VERB}|${JOINING_WORD.source}`, 'g'),
  read(clause, context) {
    const relation = AFTER.test(clause) ? 'after' : BEFORE.test(clause) ? 'before' : undefined
    const body = relation
      ? clause.replace(relation === 'after' ? AFTER : BEFORE, '').replace(/^[在等]/, '')
      : clause
    const plain = body.replace(MANNER, '')
    const found = mainVerb(plain, { ...context, asked: context.asked || /^(?:强制|手动|批量|逐)/.test(body) })
    if (forbids(clause, found)) return { kind: 'prohibition' }
    const leadsToConsequence = found?.before !== '' && !COVERB.test(plain) && /^.{1,14}[就则]./.test(clause)
    if (CASE.test(clause) && !context.ending.endsWith(clause)) return { kind: 'condition' }
    if (CONDITION.test(clause) || leadsToConsequence) return readCondition(clause, context)
    // 扫描完成后 says when, and orders no scan.
    const isEvent = found?.before === '' && /^(?:完成|完毕|结束|通过|成功|完|好)$/.test(found.after)
    if (relation && (!found || isEvent)) return { kind: 'setting' }
    return found ? { ...toAction(found), relation } : readWithoutVerb(clause, context)
  },
}

/** In 删除不需要的账号 and 确保不要中断 the negation is only part of the object. */
function forbids(clause: string, found: Candidate | undefined): boolean {
  const negation = NEGATION.exec(clause)
  if (!negation) return false
  const rest = clause.slice(negation.index + negation[0].length)
  return !found || !(rest.startsWith('的') || (found.before === '' && found.after.length > rest.length))
}

function readWithoutVerb(clause: string, { joint }: Context): Reading {
  if (OBJECT_FIRST.test(clause) && /(?:一下|[掉好]|[出起]来)$/.test(clause)) {
    return toAction({ verb: '', verbKind: 'execute', before: clause, after: '' })
  }
  if (COVERB.test(clause) && !/^[和与同]/.test(clause)) return { kind: 'setting' }
  const isRemark = joint === 'comma' && /^(?:这|那|它|他|我|目前|因为|昨)/.test(clause) && STATES.test(clause)
  return { kind: isRemark ? 'aside' : 'fragment' }
}

/** 如果是恶意的就封掉 has its task in the same clause. */
function readCondition(clause: string, context: Context): Reading {
  const consequence = clause.split(CONSEQUENT).slice(1).join('')
  const found = consequence && mainVerb(consequence.replace(MANNER, ''), { ...context, asked: true })
  return found ? { ...toAction(found), conditional: true } : { kind: 'condition' }
}

function toAction({ verb, verbKind, before, after }: Candidate): Action {
  const rest = after.replace(/^(?:一下|一遍|下(?![周个季月])|[出起下]来)/, '')
  const object = before + rest
  const head = rest.replace(/(?:发|交|提交)?给[^的]*$|用[来于].*|来.{2,}|(?<=..)[从把将].*/, '')
  return { kind: 'action', verb, verbKind, object, head: head.length > 1 ? head : before }
}
