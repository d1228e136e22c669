import { useLocale, useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { SettleInTriage } from '@/components/triage/notice/settle-in-triage'
import { UnreadPassages } from '@/components/triage/notice/unread-passages'
import { Badge } from '@/components/ui/badge'
import { Card } from '@/components/ui/card'
import { DetailsList } from '@/components/ui/lists'
import { useClock } from '@/components/ui/use-clock'
import { usePhrase } from '@/i18n/use-phrase'
import { gatherEvidence } from '@/lib/evidence/matching/evidence'
import { describeRanges } from '@/lib/evidence/model/describe-ranges'
import { describeCitation, describeScorer } from '@/lib/evidence/model/describe-sources'
import type { AffectedProduct, CvssScore } from '@/lib/evidence/model/vulnerability'
import type { TriageCase } from '@/lib/triage/rules/case'
import { describeVector, rateScore } from '@/lib/triage/rules/wording/cvss'
import { listPublishedProducts, publishedRecord, weaknessOf } from '@/lib/triage/rules/wording/known'
import { Disagreements, Epss, Fold, Listings, Sources } from './intelligence-sources'

const PRODUCTS_SHOWN = 3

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
  const rest = lines.slice(PRODUCTS_SHOWN)
  return (
    <>
      {lines.slice(0, PRODUCTS_SHOWN)}
      {rest.length > 0 && <Fold label={t('moreProducts', { count: rest.length })}>{rest}</Fold>}
    </>
  )
}

function TypedIn({ facts: { unread: _, ...facts } }: Pick<TriageCase, 'facts'>): ReactNode {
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
