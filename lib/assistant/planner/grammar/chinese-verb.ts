import type { Context, VerbKind } from '../model'
import {
  COMPLEMENTS,
  COMPOUNDS,
  COVERBS,
  LIGHT_VERBS,
  MODALS,
  NOT_VERBS,
  STATEMENT,
  VERBS,
} from '../words/chinese'
import { VERBS as ENGLISH_VERBS } from '../words/english'
import { anyOf } from '../words/lists'

const WORD = new RegExp(`${anyOf([...VERBS.keys(), ...NOT_VERBS])}|[a-z]+`, 'g')
const COMPOUND = new RegExp(`^(?:${COMPOUNDS})`)
const COMPLEMENT = new RegExp(`^ ?${COMPLEMENTS}`)
export const COVERB = new RegExp(`^${COVERBS}`)
const LIGHT = new RegExp(`^${LIGHT_VERBS}$`)
const MODAL = new RegExp(`(?<![不无])${MODALS}$`)
export const STATES = new RegExp(STATEMENT)
export const OBJECT_FIRST = /^[把将]/
/** 严重的通知值班人员: those that are so. */
const SELECTION = /^(?:严重|高危|可疑|恶意|异常|过期|超期|命中|剩下|其余|其他)的$/
const PLACE = /[里中上]$/
/** Particles and places that make the verb before them part of a noun phrase. */
const ATTRIBUTIVE = /^(?:过|到|出来?|好|完|了)?的|^(?:[里中上时]|失败|成功)(?![传报线])/

export interface Candidate {
  verb: string
  verbKind: VerbKind
  before: string
  after: string
}

/** Chinese marks neither words nor word classes, so the verb is chosen among all that could be one. */
export function mainVerb(clause: string, context: Context): Candidate | undefined {
  const all = candidatesIn(clause)
  const verbs = all.filter((each, at) => !isCompound(each) && !endsCompound(each, all[at - 1]))
  const [first] = all
  const found =
    first?.before === ''
      ? inVerbFirstClause(first, verbs, context)
      : (announcedVerb(all) ??
        (COVERB.test(clause) ? (afterCoverb(clause, verbs) ?? all.find(weighs)) : afterTopic(verbs, context)))
  const isPast = found && !context.asked && /^了./.test(found.after)
  if (!found || isPast) return undefined
  return LIGHT.test(found.verb) ? behindLightVerb(found, all) : found
}

function candidatesIn(clause: string): Candidate[] {
  return [...clause.slice(0, 200).matchAll(WORD)].flatMap(({ 0: verb, index }) => {
    const [before, after] = [clause.slice(0, index), clause.slice(index + verb.length)]
    const borrowed = COMPLEMENT.test(after) || (after === '' && OBJECT_FIRST.test(clause))
    const verbKind = VERBS.get(verb) ?? (borrowed ? ENGLISH_VERBS.get(verb) : undefined)
    const candidate = verbKind && { verb, verbKind, before, after }
    return candidate && canBePredicate(candidate, clause) ? [candidate] : []
  })
}

function canBePredicate(candidate: Candidate, clause: string): boolean {
  const { verb, before, after } = candidate
  if (/(?:被|已经?|未|所|正在|不|没有?)$/.test(before)) return false
  if (ATTRIBUTIVE.test(after) && !(before === '' && /^[里中上时失成]/.test(after))) return false
  // After 的 comes a noun, unless 的 ends the topic: 未批准的收回.
  if (
    before.endsWith('的') &&
    !COMPLEMENT.test(after) &&
    !/^[把将未没不已有]/.test(clause) &&
    !SELECTION.test(before)
  )
    return false
  if (verb.length > 1 || before === '' || isMarked(candidate) || /^[到入]../.test(after)) return true
  if (OBJECT_FIRST.test(clause) && after.startsWith('得')) return true
  // One character is more often part of another word.
  return COVERB.test(clause) && (/^(?:了$|[到入在上]|$)/.test(after) || PLACE.test(before))
}

/** 按可利用性评估优先级 looks like a compound noun, but what is weighed is its object. */
function weighs({ verb, before, after }: Candidate): boolean {
  return before.length > 2 && /^(?:评估|分析|验证|检查)(?:优先级|效果|能力|状态)$/.test(verb + after)
}

function isCompound({ verb, after }: Candidate): boolean {
  return COMPOUND.test(verb + after)
}

function endsCompound(each: Candidate, last: Candidate | undefined): boolean {
  return last !== undefined && isCompound(last) && last.after === each.verb + each.after && !isMarked(each)
}

function isMarked({ before, after }: Candidate): boolean {
  return COMPLEMENT.test(after) || MODAL.test(before)
}

function inVerbFirstClause(
  first: Candidate,
  verbs: Candidate[],
  { joint, asked }: Context,
): Candidate | undefined {
  // In 找人事核实一下 the first verb only brings in a person.
  const isCheck = ({ before, verbKind }: Candidate): boolean =>
    /^..[^的]{1,6}$/.test(before) && (verbKind === 'confirm' || verbKind === 'validate')
  if (/^(?:找|联系)$/.test(first.verb)) return verbs.find(isCheck) ?? first
  const listed = joint === 'list' && !asked
  if (!isCompound(first)) return listed && first.after === '' ? undefined : first
  return verbs.find(isMarked) ?? (listed || STATES.test(first.after.slice(2, 5)) ? undefined : first)
}

/** 对日志进行分析. */
function announcedVerb(all: Candidate[]): Candidate | undefined {
  return all.find(
    ({ verb, before }) => /^(?:进行|开展)$/.test(verb) && !STATES.test(before.replace(/.*的/, '')),
  )
}

function afterCoverb(clause: string, verbs: Candidate[]): Candidate | undefined {
  // A verb before the last 的 describes the object: 把扫描发现的漏洞修复.
  const likeliest =
    verbs.find(({ verb, after }) => COMPLEMENT.test(after) || /.[为成]$/.test(verb)) ??
    verbs.find(({ before, after }) => before.length > 1 && !after.includes('的')) ??
    verbs[0]
  return verbs.find((each) => each === likeliest || (PLACE.test(each.before) && !OBJECT_FIRST.test(clause)))
}

/** 日志也收集一下 is an order, and 攻击者删除日志 is not. */
function afterTopic(verbs: Candidate[], { asked, joint }: Context): Candidate | undefined {
  const isPlainOrder = ({ before, after }: Candidate): boolean => {
    if (STATES.test(before.replace(/.*[的都]/, '')) || /了|^.{0,3}[是有很不没]/.test(after)) return false
    if (asked) return true
    const opensClause = joint !== 'list' && joint !== 'word' && before.length <= 8
    return opensClause && (after !== '' || /[把将]|(?:日志|[里中上])$/.test(before))
  }
  const isStated = ({ before, after }: Candidate): boolean =>
    STATES.test(before) && /^(?:是否|是不是|有没有|[成进给])/.test(after)
  return verbs.find((each) => isMarked(each) && !isStated(each)) ?? verbs.find(isPlainOrder)
}

function behindLightVerb(light: Candidate, all: Candidate[]): Candidate | undefined {
  if (/^(?:以下|如下|下列)/.test(light.after)) return undefined
  const real = all.findLast(({ before, after }) => before.length > light.before.length && after === '')
  if (real && !real.verb.includes('扫描')) return real
  const makesThing =
    light.verb === '做' && /^一?[个份张套]/.test(light.after) && !/(?:扫描|快照|镜像)$/.test(light.after)
  return makesThing ? { ...light, verbKind: 'make' } : light
}
