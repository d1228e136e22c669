import type { Finding } from '@/lib/base/finding'
import {
  type FindingAnswer,
  type FindingQuestion,
  type Host,
  type Topic,
  type TriageCase,
  wasAffected,
} from '../case'
import { listHitsOn } from '../searches/objections'
import { publishedRecord } from '../wording/known'
import {
  type Conflict,
  findConflicts,
  findHitConflicts,
  findMissedHosts,
  isOvertaken,
  listAnswers,
  type Part,
  presumesAffected,
} from './conflicts'

export type Remediation = 'fixed' | 'mitigated' | 'open' | 'unknown'

/** What is established, once answers, host rows and sources are read together. */
export interface Facts {
  affected: Finding
  exposed: Finding
  attacked: Finding
  compromised: Finding
  remediation: Remediation
  exploited: Finding
  severe: Finding
}

export const FACT_OF_TOPIC = {
  asset: 'affected',
  exposure: 'exposed',
  traces: 'attacked',
  compromise: 'compromised',
  remediation: 'remediation',
} as const satisfies Record<Topic, keyof Facts>

const SEVERE_SCORE = 7

export interface Resolution {
  facts: Facts
  /** The facts count each of these at its worst. */
  conflicts: Conflict[]
}

/** The one reading of everything on record about a part. A triage's units are not looked at. */
export function resolveFacts(triage: TriageCase): Resolution {
  const on = (topic: Topic): FindingQuestion[] => triage.questions.filter((each) => each.topic === topic)
  const [affected, conflicts] = [affectedIn(triage), findConflicts(triage)]
  const answered = (topic: Topic): Finding => {
    const ruledOut = affected === 'no' && on(topic).every((question) => question.skipped)
    // Having no affected host does not undo the attempts, which nobody has then been asked about.
    if (ruledOut) return topic === 'traces' && listHitsOn(triage, topic).length > 0 ? 'unknown' : 'no'
    return findHitConflicts(triage, topic).length > 0 ? 'unknown' : worstFinding(on(topic))
  }
  const remediation = remediationFrom(on('remediation'), triage.hosts, answered('asset'))
  const isFixInDoubt =
    triage.abandoned || conflicts.some(({ kind }) => kind === 'fix-and-inventory' || kind === 'missed-hosts')
  const facts: Facts = {
    affected,
    exposed: exposedFrom(answered('exposure'), triage.hosts),
    attacked: answered('traces'),
    compromised: answered('compromise'),
    remediation: isFixInDoubt && remediation !== 'open' ? 'unknown' : remediation,
    exploited: exploitedFrom(triage),
    severe: severeFrom(triage),
  }
  return { facts, conflicts }
}

/** A part is ruled out when this is "no", which takes an answer that nothing on record puts in doubt. */
export function affectedIn(part: Part): Finding {
  const { questions, hosts, abandoned } = part
  if (hosts.some(wasAffected)) return 'yes'
  const answer = worstFinding(questions.filter(({ topic }) => topic === 'asset'))
  const isInDoubt =
    abandoned ||
    hosts.some(({ status }) => status === 'unknown') ||
    listAnswers(part).some(presumesAffected) ||
    findMissedHosts(part).length > 0 ||
    findHitConflicts(part, 'asset').length > 0
  return answer === 'no' && isInDoubt ? 'unknown' : answer
}

/** The part with only this question on its topic, which another's answer can neither undo nor bear out. */
export function judgedAlone<Part extends Pick<TriageCase, 'questions'>>(
  part: Part,
  question: FindingQuestion,
): Part {
  const questions = part.questions.filter((each) => each === question || each.topic !== question.topic)
  return { ...part, questions }
}

/** A part that is ruled out has nothing to fix, so its remediation says nothing of the whole. */
export function worstFacts(parts: Facts[]): Facts {
  const worst = (name: Exclude<keyof Facts, 'remediation'>): Finding =>
    (['yes', 'unknown'] as const).find((value) => parts.some((facts) => facts[name] === value)) ?? 'no'
  const atRisk = parts.filter(({ affected }) => affected !== 'no')
  const states: Remediation[] = ['open', 'unknown', 'mitigated', 'fixed']
  return {
    affected: worst('affected'),
    exposed: worst('exposed'),
    attacked: worst('attacked'),
    compromised: worst('compromised'),
    remediation:
      states.find((state) => atRisk.some((facts) => remediationOfPart(facts) === state)) ?? 'unknown',
    exploited: worst('exploited'),
    severe: worst('severe'),
  }
}

/** Whoever has not found out what is affected cannot know that all of it is fixed. */
export function remediationOfPart({ affected, remediation }: Facts): Remediation {
  return affected === 'unknown' && remediation !== 'open' ? 'unknown' : remediation
}

/** Several questions may share a topic; one "no" does not speak for the others. */
function worstFinding(questions: FindingQuestion[]): Finding {
  const findings = questions.filter((each) => !each.skipped).map((each) => each.answer?.finding)
  if (findings.includes('yes')) return 'yes'
  return findings.length > 0 && findings.every((finding) => finding === 'no') ? 'no' : 'unknown'
}

// Rows can be added after an answer, so each answer is held against the table as it is now.

function exposedFrom(answer: Finding, hosts: Host[]): Finding {
  if (hosts.some((host) => wasAffected(host) && host.exposure === 'yes')) return 'yes'
  const inDoubt = hosts.some((host) => host.status !== 'not_affected' && host.exposure !== 'no')
  return answer === 'no' && inDoubt ? 'unknown' : answer
}

function remediationFrom(questions: FindingQuestion[], hosts: Host[], assets: Finding): Remediation {
  const claims = questions
    .filter((each) => !each.skipped)
    .map(({ answer }) => {
      if (!answer || !isOvertaken(answer, hosts)) return claimedRemediation(answer)
      // The table speaks for the part only once somebody has said which hosts are affected.
      return assets === 'yes' ? 'fixed' : 'unknown'
    })
  if (claims.includes('open')) return 'open'
  const uncovered = hosts.some((host) => host.status === 'affected' || host.status === 'unknown')
  if (claims.length === 0 || claims.includes('unknown') || uncovered) return 'unknown'
  const stopgap = claims.includes('mitigated') || hosts.some((host) => host.status === 'mitigated')
  return stopgap ? 'mitigated' : 'fixed'
}

function claimedRemediation(answer: FindingAnswer | null): Remediation {
  if (answer?.finding === 'yes') return 'fixed'
  if (answer?.finding === 'no') return answer.mitigated ? 'mitigated' : 'open'
  return 'unknown'
}

function exploitedFrom(triage: TriageCase): Finding {
  const { intelligence, notice, facts } = triage
  const inSources = intelligence?.kev || publishedRecord(triage)?.notesExploitation
  if (inSources || notice.exploited || facts.exploited) return 'yes'
  return intelligence?.kev === false ? 'no' : 'unknown'
}

function severeFrom(triage: TriageCase): Finding {
  const { notice, facts } = triage
  const scores = (publishedRecord(triage)?.scores ?? []).map((each) => each.score)
  if (facts.score !== null) scores.push(facts.score)
  // CNVD gives a rating and no score. It can show that a flaw is severe, but only the notice that it is not.
  const ratings = [notice.rating, ...(triage.intelligence?.listings ?? []).map(({ rating }) => rating)]
  const ratedHigh = ratings.some((rating) => rating === 'high' || rating === 'critical')
  if (ratedHigh || scores.some((score) => score >= SEVERE_SCORE)) return 'yes'
  return scores.length > 0 || notice.rating !== null ? 'no' : 'unknown'
}
