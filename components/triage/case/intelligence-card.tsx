import { useLocale, useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { SettleInTriage } from '@/components/triage/case/fact-controls'
import { UnreadPassages } from '@/components/triage/notice/unread-passages'
import { Badge, type Tone } from '@/components/ui/badge'
import { Callout } from '@/components/ui/callout'
import { Card } from '@/components/ui/card'
import { DetailsList } from '@/components/ui/lists'
import { useClock } from '@/components/ui/use-clock'
import { usePhrase } from '@/i18n/use-phrase'
import { gatherEvidence } from '@/lib/evidence/matching/evidence'
import { describeRanges } from '@/lib/evidence/model/describe-ranges'
import { describeChance, describeCitation, describeScorer } from '@/lib/evidence/model/describe-sources'
import { SOURCE_WORDS } from '@/lib/evidence/model/sources'
import type {
  AffectedProduct,
  CvssScore,
  Disagreement,
  EpssScore,
  Listing,
  SourceResult,
} from '@/lib/evidence/model/vulnerability'
import type { TriageCase } from '@/lib/triage/rules/case'
import { describeVector, rateScore } from '@/lib/triage/rules/wording/cvss'
import { listPublishedProducts, publishedRecord, weaknessOf } from '@/lib/triage/rules/wording/known'

export function IntelligenceCard({
  triage,
  children,
}: {
  triage: TriageCase
  /** The controls, for a reader who may change the facts. */
  children: ReactNode
}): ReactNode {
  const t = useTranslations('intel')
  const { unsettled } = gatherEvidence(triage.intelligence, triage.facts)
  return (
    <Card title={t('title')}>
      {children ? (
        <SettleInTriage passages={unsettled} facts={triage.facts} />
      ) : (
        <UnreadPassages passages={unsettled} />
      )}
      <RecordFacts triage={triage} />
      <Listings listings={triage.intelligence?.listings ?? []} />
      <Disagreements disagreements={triage.intelligence?.disagreements ?? []} />
      <TypedIn facts={triage.facts} />
      {triage.intelligence ? (
        <Sources sources={triage.intelligence.sources} />
      ) : (
        <p className="text-muted">{t('pending')}</p>
      )}
      {children}
    </Card>
  )
}

function RecordFacts({ triage }: { triage: TriageCase }): ReactNode {
  const t = useTranslations()
  const say = usePhrase()
  const clock = useClock()
  const record = publishedRecord(triage)
  if (!record) return null
  const [score, ...otherScores] = record.scores
  const scale = ({ version, source }: CvssScore): string => `CVSS ${version} · ${say(describeScorer(source))}`
  const borrowed = record.cites?.products && say(describeCitation(record.cites.products, record.id))
  const epss = triage.intelligence?.epss
  const rating = score && rateScore(score.score, score.version)
  const access = describeVector(score?.vector ?? null)
  const weakness = weaknessOf({ ...triage, facts: { ...triage.facts, weakness: null } })
  const links = [...new Set(record.references)].filter((link) => /^https?:\/\//i.test(link))
  return (
    <>
      <DetailsList
        rows={[
          [
            t('intel.score'),
            score ? (
              <>
                <b className="font-semibold">
                  {score.score.toFixed(1)} {rating && t(`notice.ratings.${rating}`)}
                </b>{' '}
                <span className="text-muted">{scale(score)}</span>
                {access && <span className="block first-letter:uppercase">{say(access)}</span>}
              </>
            ) : (
              <Badge key="none" tone="unknown">
                {t('intel.noScore')}
              </Badge>
            ),
          ],
          [
            t('intel.otherScores'),
            otherScores.map((each) => `${each.score.toFixed(1)} · ${scale(each)}`).join('\n'),
          ],
          [t('intel.epss'), epss !== undefined && <Epss key="epss" score={epss} />],
          [
            t('intel.weakness'),
            weakness ? `${say(weakness.name)} · ${weakness.id}` : record.weaknesses.join(', '),
          ],
          [
            t('intel.affected'),
            <>
              <Products products={listPublishedProducts(triage)} />
              {borrowed && (
                <span className="text-muted text-xs">{t('intel.from', { source: borrowed })}</span>
              )}
            </>,
          ],
          [t('intel.aliases'), record.aliases.join(', ')],
          [t('intel.published'), record.publishedAt && clock.day(record.publishedAt)],
        ]}
      />
      {record.description && (
        <Fold label={t('intel.description')}>
          <p className="whitespace-pre-wrap">{record.description}</p>
        </Fold>
      )}
      {links.length > 0 && (
        <Fold label={`${t('intel.references')} (${links.length})`}>
          {links.map((link) => (
            <a
              key={link}
              href={link}
              target="_blank"
              rel="noreferrer"
              className="block truncate text-accent hover:underline"
            >
              {link}
            </a>
          ))}
        </Fold>
      )}
    </>
  )
}

function Products({ products }: { products: AffectedProduct[] }): ReactNode {
  const t = useTranslations('intel')
  const language = useLocale()
  if (products.length === 0) return t('noProduct')
  const lines = products.map((product, index) => (
    // biome-ignore lint/suspicious/noArrayIndexKey: a record may list one product twice, and never reorders.
    <p key={index} className="mb-1">
      <b className="font-semibold">{product.name}</b> {describeRanges(product, language)}
      {product.fixedIn.length > 0 && (
        <span className="block text-muted">{t('fixedIn', { versions: product.fixedIn.join(', ') })}</span>
      )}
    </p>
  ))
  return <FirstFew lines={lines} more={(count) => t('moreProducts', { count })} />
}

function TypedIn({ facts: { unread: _, corrected: __, ...facts } }: Pick<TriageCase, 'facts'>): ReactNode {
  const t = useTranslations()
  const names = (Object.keys(facts) as (keyof typeof facts)[]).filter(
    (name) => facts[name] || facts[name] === 0,
  )
  if (names.length === 0) return null
  return (
    <div className="space-y-2 rounded-md bg-subtle p-3">
      <h3 className="font-medium">{t('intel.typed')}</h3>
      <DetailsList
        rows={names.map((name) => [t(`facts.${name}`), facts[name] === true ? t('common.yes') : facts[name]])}
      />
    </div>
  )
}

const LINES_SHOWN = 3
const SOURCE_TONES: Record<SourceResult['status'], Tone> = {
  found: 'accent',
  not_found: 'neutral',
  unavailable: 'unknown',
}

function Sources({ sources }: { sources: SourceResult[] }): ReactNode {
  const t = useTranslations('intel')
  const say = usePhrase()
  const clock = useClock()
  return (
    <ul className="divide-y rounded-md border">
      {sources.map(({ source, status, origin, date, detail, ids }) => (
        <li key={source} className="px-3 py-2">
          <div className="flex items-center gap-2">
            <span className="font-medium">{say(SOURCE_WORDS[source].title)}</span>
            <span className="mr-auto text-muted text-xs">
              {[date && clock.day(date), origin && t(`origin.${origin}`)].filter(Boolean).join(' · ')}
            </span>
            <Badge tone={source === 'kev' && status === 'found' ? 'danger' : SOURCE_TONES[status]}>
              {t(status)}
            </Badge>
          </div>
          {ids && <p className="mt-1 text-muted text-xs">{ids.join(', ')}</p>}
          {detail && <p className="mt-1 text-muted text-xs">{say(detail)}</p>}
          {source === 'nvd' && status === 'found' && (
            <p className="mt-1 text-muted text-xs">{t('nistNotice')}</p>
          )}
        </li>
      ))}
    </ul>
  )
}

function Epss({ score }: { score: EpssScore | null }): ReactNode {
  const t = useTranslations('intel')
  if (!score) return <Badge tone="unknown">{t('noEpss')}</Badge>
  const rank =
    score.percentile !== null && t('percentile', { percentile: Math.floor(1000 * score.percentile) / 10 })
  return (
    <>
      <b className="font-semibold">{describeChance(score.probability)}</b>{' '}
      <span className="text-muted">{[rank, score.date].filter(Boolean).join(' · ')}</span>
    </>
  )
}

function Listings({ listings }: { listings: Listing[] }): ReactNode {
  const t = useTranslations()
  const say = usePhrase()
  return listings.map(({ source, id, title, rating, fix }) => (
    <div key={`${source} ${id}`}>
      <p className="text-muted text-xs">
        {say(SOURCE_WORDS[source].title)} · {id}
      </p>
      <p>
        {title} {rating && <Badge>{t(`notice.ratings.${rating}`)}</Badge>}
      </p>
      {fix && (
        <Fold label={t('intel.advice')}>
          <p className="whitespace-pre-wrap">{fix}</p>
        </Fold>
      )}
    </div>
  ))
}

function Disagreements({ disagreements }: { disagreements: Disagreement[] }): ReactNode {
  const t = useTranslations('intel')
  const say = usePhrase()
  if (disagreements.length === 0) return null
  const lines = disagreements.map(({ phrase }) => (
    <p key={phrase.en} className="mt-1 text-xs">
      {say(phrase)}
    </p>
  ))
  return (
    <Callout tone="warning">
      <p className="font-medium">{t('disagree')}</p>
      <FirstFew lines={lines} more={(count) => t('more', { count })} />
    </Callout>
  )
}

/** Folds away the rest, under the label that `more` gives. */
function FirstFew({ lines, more }: { lines: ReactNode[]; more: (count: number) => string }): ReactNode {
  const rest = lines.slice(LINES_SHOWN)
  return (
    <>
      {lines.slice(0, LINES_SHOWN)}
      {rest.length > 0 && <Fold label={more(rest.length)}>{rest}</Fold>}
    </>
  )
}

function Fold({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <details>
      <summary className="w-fit text-muted hover:text-ink">{label}</summary>
      <div className="space-y-1 pt-1.5">{children}</div>
    </details>
  )
}
