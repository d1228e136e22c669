import type { Phrase } from '@/lib/base/language'
import { COMMA, join, SEMICOLON, sentences } from '@/lib/base/text'
import { listClaimBounds } from '@/lib/evidence/matching/bounds'
import { targetOf } from '@/lib/evidence/matching/find-claims'
import { relateAny } from '@/lib/evidence/matching/identity/relate'
import { isAffected, isCleared, judge } from '@/lib/evidence/matching/judge'
import { explain } from '@/lib/evidence/matching/reasons'
import type { Claim } from '@/lib/evidence/model/claim'
import { describeScorer } from '@/lib/evidence/model/describe-sources'
import { SOURCE_WORDS } from '@/lib/evidence/model/sources'
import type { CvssScore, Disagreement } from '@/lib/evidence/model/vulnerability'
import type { Reading } from './sources/source'

const STATES = {
  PUBLISHED: { en: 'published', zh: '已发布' },
  RESERVED: { en: 'only reserved', zh: '仅为预留' },
  REJECTED: { en: 'rejected', zh: '已撤销' },
  WITHDRAWN: { en: 'withdrawn', zh: '已撤回' },
}

export function disagreementsOf(readings: Reading[], scores: CvssScore[], claims: Claim[]): Disagreement[] {
  const about = (topic: Disagreement['about'], phrases: Phrase[]): Disagreement[] =>
    phrases.map((phrase) => ({ about: topic, phrase }))
  return [
    ...about('state', onState(readings)),
    ...about('score', onScores(scores)),
    ...about('range', rangeDisagreements(claims)),
  ]
}

function onState(readings: Reading[]): Phrase[] {
  if (new Set(readings.map(({ record }) => record.state)).size < 2) return []
  const parts = readings.map(({ source, record: { id, state } }) => {
    const word = STATES[source === 'osv' && state === 'REJECTED' ? 'WITHDRAWN' : state]
    const name = SOURCE_WORDS[source].name
    return { en: `${id} is ${word.en} in ${name.en}`, zh: `${name.zh}的${id}${word.zh}` }
  })
  const list = join(parts, SEMICOLON)
  return [{ en: `The sources differ on the state: ${list.en}.`, zh: `各来源的记录状态不一致：${list.zh}。` }]
}

/** Versions 2, 3 and 4 are different scales, so only scores on the same one can disagree. */
function onScores(scores: CvssScore[]): Phrase[] {
  return ['4', '3', '2'].flatMap((scale) => {
    const given = scores.filter(({ version }) => version.startsWith(scale))
    if (!given.some((a) => given.some((b) => a.source !== b.source && a.score !== b.score))) return []
    const parts = given.map(({ source, score }) => ({
      en: `${score.toFixed(1)} by ${describeScorer(source).en}`,
      zh: `${describeScorer(source).zh}为${score.toFixed(1)}分`,
    }))
    const list = join(parts, COMMA)
    return [
      { en: `The CVSS ${scale} scores differ: ${list.en}.`, zh: `CVSS ${scale}评分不一致：${list.zh}。` },
    ]
  })
}

/** For each product, a version that one source calls affected and another clears. */
export function rangeDisagreements(claims: Claim[]): Phrase[] {
  const targets = claims
    .filter((claim) => !claim.distribution && !claim.within && !claim.isPatchLevel)
    .map(targetOf)
  const told = new Set<Claim>()
  const phrases: Phrase[] = []
  for (const { claim, names, keys } of targets) {
    if (told.has(claim)) continue
    const rivals = targets
      .filter(
        (other) =>
          other.claim.source !== claim.source &&
          other.keys.some((key) => keys.includes(key)) &&
          relateAny(names, other.names) === 'same',
      )
      .map((other) => other.claim)
    const phrase = rivals.map((rival) => disagreement(claim, rival)).find((each) => each !== null)
    if (!phrase) continue
    phrases.push(phrase)
    for (const rival of rivals) told.add(rival)
  }
  return phrases
}

function disagreement(one: Claim, other: Claim): Phrase | null {
  const bounds = [one, other].flatMap(listClaimBounds)
  for (const text of new Set(bounds.filter((bound) => !bound.endsWith('*')))) {
    const rulings = [one, other].map((claim) =>
      judge(claim, { text, order: null, isStrict: false, isComplete: true }),
    )
    const [affected, cleared] = [rulings.find(isAffected), rulings.find(isCleared)]
    if (affected && cleared) return sentences(explain(affected, text), explain(cleared, text))
  }
  return null
}
