import { groupBy } from '@/lib/base/groups'
import { type Phrase, verbatim } from '@/lib/base/language'
import { COMMA, inline, join, listOf, present, SEMICOLON, sentences, stop, typed } from '@/lib/base/text'
import type { Host } from '@/lib/triage/rules/case'
import { type Remediation, remediationOfPart } from '@/lib/triage/rules/verdict/facts'
import { hostCount } from '@/lib/triage/rules/wording/host-counts'
import type { Context, Section } from './context'
import { chain, describePlaces, describeRepairsAmong, seeAlso, some } from './counts'
import { describeOwnRemediation } from './remediation'
import { listPlaces, type Row, tallyHosts } from './survey'

const LONGEST_LIST = 60

/** `null` when nothing is affected, so that there is nothing to fix. */
export function writeRemediation(context: Context): Section | null {
  const { only, parts } = context
  if (parts.every(({ facts }) => facts.affected === 'no')) return null
  const state = only ? describeOwnRemediation({ ...context, ...only }) : describeOverParts(context)
  return {
    heading: { en: 'Remediation', zh: '处置整改情况' },
    passages: [{ text: sentences(state, describeFixes(context), describeStopgaps(context)) }],
  }
}

const SAID: Record<Remediation, Phrase> = {
  open: { en: 'had not fixed every host', zh: '尚未全部修复' },
  unknown: { en: 'had fixes and stopgaps that have not been verified', zh: '的整改情况尚未核实' },
  mitigated: { en: 'had stopgaps on the hosts not yet fixed', zh: '未修复的主机均已临时缓解' },
  fixed: { en: 'had fixed every affected host', zh: '已全部修复' },
}

function describeOverParts({ parts, rows, replies }: Context): Phrase {
  const tally = tallyHosts(rows)
  const states = Object.keys(SAID) as Remediation[]
  const atRisk = parts.filter(({ facts }) => facts.affected !== 'no')
  const worst = [...groupBy(atRisk, ({ place }) => place)].map(([place, own]) => ({
    place,
    state: states.find((state) => own.some(({ facts }) => remediationOfPart(facts) === state)),
  }))
  const clauses = (['fixed', 'mitigated', 'open', 'unknown'] as const).map((state) => {
    const places = listPlaces(worst.filter((each) => each.state === state))
    return places.length > 0 && sentences(describePlaces(places, state === 'open' ? 3 : 0), SAID[state])
  })
  const list = join(clauses, SEMICOLON)
  if (worst.every(({ state }) => state === 'unknown') && tally.unverified === tally.hit) {
    const who = replies.size > 0 && describePlaces(listPlaces(worst))
    return {
      en: `Fixes and stopgaps have not been verified${who ? ` for ${who.en}` : ''}.`,
      zh: `${who ? `${who.zh}的` : ''}修复及缓解情况尚未核实。`,
    }
  }
  return sentences(
    { en: `By the answers given, ${list.en}.`, zh: `据核查反馈，${list.zh}。` },
    tally.hit > 0 && describeRepairsAmong(tally),
  )
}

/** The version that a fixed host had, and the one that it has now. A fix need not have changed it. */
export function traceVersions({
  status,
  version,
  match,
  check,
  repair,
}: Host): Record<'old' | 'new', string | null> {
  const [earlier, now] = [typed(repair?.from ?? match?.version), typed(version)]
  if (status !== 'fixed') return { old: now, new: null }
  const isUnchanged = earlier === now || check?.status === 'affected'
  return isUnchanged ? { old: earlier ?? now, new: null } : { old: earlier, new: now }
}

export function listNewVersions(rows: Row[]): Phrase | null {
  return listShort(rows.map(({ host }) => inline(traceVersions(host).new)))
}

/** The measure, the new version and the retest of the hosts that are fixed, and how many lack each. */
function describeFixes({ flaws, rows, see, day }: Context): Phrase | null {
  const hosts = [...groupBy(rows, ({ identity }) => identity).values()].filter(
    (own) => tallyHosts(own).fixed > 0,
  )
  const fixed = hosts.flat().filter(({ state }) => state === 'fixed')
  if (fixed.length === 0) return null
  const lacking = (find: (host: Host) => string | null | undefined): number =>
    tallyHosts(fixed.filter(({ host }) => !typed(find(host)))).total
  const [unsaid, unchanged, untested] = [
    lacking(({ measure }) => measure),
    lacking((host) => traceVersions(host).new),
    lacking(({ retestDate }) => retestDate),
  ]
  const measures = listShort(fixed.map(({ host }) => inline(host.measure)))
  // Among several flaws, each has its versions in its own passage.
  const versions = flaws.length === 1 && listNewVersions(fixed)
  const dates = [...new Set(present(fixed.map(({ host }) => host.retestDate)))].sort()
  const when = join([...new Set(present([dates[0], dates.at(-1)]))].map(day), { en: ' to ', zh: '至' })
  const all = hostCount(hosts.length)
  const retested = { en: `retested (${when.en})`, zh: `已于${when.zh}复测` }
  const known = join(
    [
      measures && { en: `measures taken: ${measures.en}`, zh: `处置措施为${measures.zh}` },
      versions && { en: `now on ${versions.en}`, zh: `修复后版本为${versions.zh}` },
      untested === 0 ? retested : some(hosts.length - untested, retested),
    ],
    COMMA,
  )
  const missing = join(
    [
      some(unsaid, { en: 'with no measure recorded', zh: '未登记处置措施' }),
      some(unchanged, { en: 'with no new version recorded', zh: '未登记新版本' }),
      some(untested, { en: 'with no retest date recorded', zh: '未登记复测日期' }),
    ],
    COMMA,
  )
  const list = join(
    [known, missing].filter(({ zh }) => zh),
    SEMICOLON,
  )
  return stop(
    chain(
      { en: `for the ${all.en} fixed: ${list.en}`, zh: `已修复的${all.zh}，${list.zh}` },
      seeAlso(see.hosts),
    ),
  )
}

function describeStopgaps({ rows }: Context): Phrase | null {
  const measures = listShort(
    rows.filter(({ state }: Row) => state === 'mitigated').map(({ host }) => inline(host.measure)),
  )
  return measures && { en: `Stopgaps in place: ${measures.en}.`, zh: `临时缓解措施为${measures.zh}。` }
}

/** `null` when there is nothing to list, or more than a sentence holds. The host table has them all. */
function listShort(texts: (Phrase | null)[]): Phrase | null {
  const bare = present(texts).map(({ zh }) => zh.replace(/[。.；;]$/, ''))
  const list = listOf([...new Set(bare)].map(verbatim))
  return list.zh && list.zh.length <= LONGEST_LIST ? list : null
}
