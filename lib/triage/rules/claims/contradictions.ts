import type { Finding } from '@/lib/base/finding'
import type { Phrase } from '@/lib/base/language'
import type { TriageCase } from '../case'
import { allHosts } from '../units'
import { type Assessment, assess } from '../verdict/assess'
import { LEVEL_NAMES } from '../wording/summary'
import { type Statement, statementsOf } from './statements'

const STATUSES = {
  affected: { en: 'assets are affected and not all fixed', zh: '有资产受影响且尚未全部修复' },
  fixed: { en: 'assets were affected and are all fixed', zh: '有资产受影响，已全部修复' },
  not_affected: { en: 'no asset is affected', zh: '没有资产受影响' },
  under_investigation: { en: 'it is not yet known whether assets are affected', zh: '是否受影响尚未核实' },
}

/** Each clause of a summary that the triage does not bear out, with what it does show. */
export function contradictions(summary: string, triage: TriageCase): Phrase[] {
  return findContradictions(summary, assess(triage), listNames(triage))
}

/** The names by which a clause shows that it speaks of a part, and not of the whole. */
export function listNames(triage: TriageCase): string[] {
  return [...(triage.units ?? []).map(({ name }) => name), ...allHosts(triage).map(({ host }) => host)]
}

type Truth = Pick<Assessment, 'verdict' | 'facts'>

export function findContradictions(summary: string, assessment: Truth, names: string[]): Phrase[] {
  return statementsOf(summary, names).flatMap((statement) => {
    const truth = objection(statement, assessment)
    if (!truth) return []
    return {
      en: `The summary says “${statement.clause}”, but ${truth.en}.`,
      zh: `摘要称“${statement.clause}”，但${truth.zh}。`,
    }
  })
}

function objection(
  { claim, whole, counted, soFar, clause }: Statement,
  { verdict, facts }: Truth,
): Phrase | false {
  const { status, level, incident } = verdict
  // Unknown is never safe: a denial needs a confirmed "no".
  const denies = (fact: Finding, { en, zh }: Phrase): Phrase | false => {
    if (!whole || fact === 'no' || (fact === 'unknown' && soFar)) return false
    return fact === 'yes'
      ? { en: `${en} is confirmed`, zh: `已确认存在${zh}` }
      : { en: `${en} has not been ruled out`, zh: `尚未排除${zh}` }
  }
  switch (claim) {
    case 'unaffected': {
      const anyMore = status === 'fixed' && /已|现|目前|\b(?:now|any ?more|currently)\b/i.test(clause)
      const excused = status === 'not_affected' || anyMore || (status === 'under_investigation' && soFar)
      return whole && !excused && STATUSES[status]
    }
    case 'affected':
      return (whole || counted) && status === 'not_affected' && STATUSES[status]
    case 'settled':
    case 'fixed':
      return whole && (status === 'affected' || status === 'under_investigation') && STATUSES[status]
    case 'unfixed':
      return (whole || counted) && status === 'fixed' && STATUSES[status]
    case 'compromised':
      return (whole || counted) && !incident && { en: 'no compromise is confirmed', zh: '并未确认发生入侵' }
    case 'uncompromised':
      return denies(facts.compromised, { en: 'a compromise', zh: '入侵' })
    case 'unattacked':
      return denies(facts.attacked, { en: 'an attack', zh: '攻击' })
    case 'unexposed':
      return denies(facts.exposed, { en: 'exposure', zh: '对外暴露' })
    default: {
      const { en, zh } = LEVEL_NAMES[level]
      // "The risk is low" is a fair way to speak of none.
      const agrees = claim === level || (claim === 'low' && level === 'none')
      return whole && !agrees && { en: `the risk level is ${en}`, zh: `研判的风险等级为${zh}` }
    }
  }
}
