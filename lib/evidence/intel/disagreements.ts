import type { Phrase } from '@/lib/base/language'
import { COMMA, join, SEMICOLON } from '@/lib/base/text'
import type { Claim } from '@/lib/evidence/model/claim'
import { SCORERS, SOURCE_NAMES } from '@/lib/evidence/model/describe-sources'
import type { CvssScore, Disagreement } from '@/lib/evidence/model/vulnerability'
import { rangeDisagreements } from './claims'
import type { Reading } from './reading'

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
    const name = SOURCE_NAMES[source]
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
      en: `${score.toFixed(1)} by ${SCORERS[source].en}`,
      zh: `${SCORERS[source].zh}为${score.toFixed(1)}分`,
    }))
    const list = join(parts, COMMA)
    return [
      { en: `The CVSS ${scale} scores differ: ${list.en}.`, zh: `CVSS ${scale}评分不一致：${list.zh}。` },
    ]
  })
}
