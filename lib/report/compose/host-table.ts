import type { Finding } from '@/lib/base/finding'
import { groupBy } from '@/lib/base/groups'
import type { Language, Phrase } from '@/lib/base/language'
import { capitalise, typed } from '@/lib/base/text'
import type { Host, HostStatus } from '@/lib/triage/rules/case'
import { hostsNamedOn } from '@/lib/triage/rules/verdict/fix-order'
import { isOutsideRange } from '@/lib/triage/rules/wording/comparison'
import type { Context } from './context'
import { namePlace, numberFlaws } from './counts'
import type { Flaw } from './flaws'
import { groupHolders, type HostRow } from './group-holders'
import { traceVersions } from './repairs'
import { listPlaces, type Row } from './survey'
import { stack, type Table, tabulate } from './tables'

const STATUSES: Record<HostStatus, Phrase> = {
  affected: { en: 'Affected', zh: '受影响' },
  unknown: { en: 'Unknown', zh: '状态不明' },
  mitigated: { en: 'Mitigated', zh: '已缓解' },
  fixed: { en: 'Fixed', zh: '已修复' },
  not_affected: { en: 'Outside the range', zh: '不在影响范围内' },
}

const EXPOSURES: Record<Finding, Phrase> = {
  yes: { en: 'Yes', zh: '是' },
  unknown: { en: 'Not stated', zh: '未登记' },
  no: { en: 'No', zh: '否' },
}

interface Line extends Row {
  host: HostRow
  flaws: Flaw[]
  compromised: boolean
  attacked: boolean
}

/** By unit and system, a row for each host. One that stands differently under two flaws has two, under one number. */
export function hostTable(context: Context, language: Language): Table | null {
  const lines = arrangeLines(context, language)
  if (lines.length === 0) return null
  const say = (phrase: Phrase): string => phrase[language]
  const [hasUnits, isMany] = [
    context.replies.size > 0 || lines.some(({ place }) => place),
    context.flaws.length > 1,
  ]
  const numbers = new Map(
    [...new Set(lines.map(({ identity }) => identity))].map((host, index) => [host, index + 1]),
  )
  const day = (date: string | null | undefined): string | null => (date ? say(context.day(date)) : null)
  const missing = (what: Phrase): string => say({ en: `${what.en} not recorded`, zh: `${what.zh}未登记` })
  const repair = ({ host }: Line): string | null => {
    const version = traceVersions(host).new
    const measure = stack(...(host.measure ?? '').split('\n'))
    if (host.status !== 'fixed' && host.status !== 'mitigated') return measure
    const now = version
      ? say({ en: `Now ${version}`, zh: `新版本${version}` })
      : missing({ en: 'New version', zh: '新版本' })
    return [
      measure ?? missing({ en: 'Measure', zh: '措施' }),
      ...(host.status === 'fixed' ? [now] : []),
    ].join('\n')
  }
  const old = ({ host }: Line): string | null => {
    const version = traceVersions(host).old
    return version && host.status === 'fixed' ? say({ en: `was ${version}`, zh: `原${version}` }) : version
  }
  const [left, center] = ['left', 'center'] as const
  return tabulate(
    { en: 'Hosts covered by the triage', zh: '涉及主机排查情况表' },
    lines,
    language,
    [
      {
        heading: hasUnits
          ? { en: 'Unit, system and owner', zh: '单位、系统\n及责任方' }
          : { en: 'System and owner', zh: '系统及\n责任方' },
        weight: hasUnits ? 26 : 13,
        align: left,
        value: ({ place, host }) =>
          stack(
            hasUnits && (place ?? capitalise(say(namePlace(place)))),
            [host.system, host.owner].filter(typed).join(say({ en: ', ', zh: '，' })),
          ),
      },
      {
        heading: { en: 'Host and address', zh: '主机及地址' },
        weight: 19,
        align: left,
        value: ({ host }) => host.lines?.host ?? stack(host.host, host.ip !== host.host && host.ip),
      },
      {
        heading: isMany
          ? { en: 'Flaw no. and version', zh: '漏洞序号\n及版本' }
          : { en: 'Product and version', zh: '产品及版本' },
        weight: isMany ? 13 : 17,
        align: left,
        value: (line) =>
          stack(
            isMany && say(numberFlaws(line.flaws, context.flaws)),
            ...(line.host.lines?.product.split('\n') ?? [!isMany && line.host.product, old(line)]),
          ),
      },
      {
        heading: { en: 'Status', zh: '状态' },
        weight: 14.5,
        align: center,
        value: ({ host, compromised, attacked }) =>
          stack(
            say(describeStatus(host)),
            compromised && say({ en: 'compromised', zh: '已被入侵' }),
            attacked && say({ en: 'attacked', zh: '有攻击痕迹' }),
            day(host.date),
          ),
      },
      {
        heading: { en: 'Exposed', zh: '对外\n暴露' },
        weight: language === 'en' ? 14 : 9,
        align: center,
        value: ({ host }) => say(EXPOSURES[host.exposure]),
      },
      {
        heading: { en: 'Measure and new version', zh: '处置措施\n及新版本' },
        weight: 18,
        align: left,
        value: repair,
      },
      {
        heading: { en: 'Retested', zh: '复测日期' },
        weight: 14.5,
        align: center,
        value: ({ host }) =>
          day(host.retestDate) ??
          (host.status === 'fixed' ? say({ en: 'Not recorded', zh: '未登记' }) : null),
      },
    ],
    ({ identity }) => String(numbers.get(identity)),
  )
}

function arrangeLines({ parts, rows, wording }: Context, language: Language): Line[] {
  const lines = [...groupBy(rows, ({ part }) => part)].flatMap(([part, all]) => {
    const [compromised, attacked] = [
      hostsNamedOn(part.triage, 'compromise'),
      hostsNamedOn(part.triage, 'traces'),
    ]
    const named = new Set([...compromised, ...attacked])
    const listed = all.filter(
      ({ state, host }) => state !== 'cleared' || wording.listCleared || named.has(host.host),
    )
    return [...groupBy(listed, ({ place }) => place).values()].flatMap((own) =>
      groupHolders(own, named, language).map((row) => ({
        ...row,
        flaws: [part.flaw],
        compromised: compromised.has(row.host.host),
        attacked: attacked.has(row.host.host),
      })),
    )
  })
  const byPlace = groupBy(lines, ({ place }) => place)
  return listPlaces([...parts, ...lines]).flatMap((place) => {
    const hosts = [...groupBy(byPlace.get(place) ?? [], ({ identity }) => identity).values()].map(joinFlaws)
    return [...groupBy(hosts, (own) => typed(own[0]?.host.system)).values()].flat(2)
  })
}

/** Several flaws of one product leave a host with rows that say the same. */
function joinFlaws(lines: Line[]): Line[] {
  const shown = ({ host, compromised, attacked }: Line): string =>
    JSON.stringify([
      describeStatus(host),
      traceVersions(host),
      host.lines,
      host.product,
      host.exposure,
      host.date,
      host.measure,
      host.retestDate,
      compromised,
      attacked,
    ])
  return [...groupBy(lines, shown).values()].flatMap((same) => {
    const flaws = [...new Set(same.flatMap((line) => line.flaws))]
    return same[0] && flaws.length === same.length ? { ...same[0], flaws } : same
  })
}

/** "Outside the range" is said only of a version that was held against it. */
function describeStatus(host: Host): Phrase {
  if (host.status !== 'not_affected' || isOutsideRange(host)) return STATUSES[host.status]
  return host.justification
    ? { en: 'Cleared by an analyst', zh: '人工判定不受影响' }
    : { en: 'Ruled out by hand', zh: '人工排除' }
}
