import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { ExposureBadge } from '@/components/triage/hosts/host-badges'
import { Badge } from '@/components/ui/badge'
import { TableHead } from '@/components/ui/lists'
import { ScrollBox } from '@/components/ui/scroll-box'
import type { Component } from '@/lib/evidence/model/component'

export const TABLE = 'w-full text-left [&_td]:px-4 [&_td]:py-2 [&_th]:px-4 [&_th]:font-medium'
const FINDINGS_SHOWN = 2

/** The host, product and version, which every table of components starts with. */
export function SoftwareCells({ component }: { component: Component }): ReactNode {
  const t = useTranslations('inventory')
  const { host, ip, vendor, product, version, doubt, banner, purl, cpe } = component
  const missing = <span className="whitespace-nowrap text-muted">{t('notGiven')}</span>
  return (
    <>
      <td className="min-w-36 wrap-anywhere">
        {host}
        {ip !== host && <span className="block text-muted text-xs">{ip}</span>}
      </td>
      <td className="min-w-32 wrap-anywhere" title={purl ?? cpe ?? undefined}>
        {product ?? missing}
        <span className="block text-muted text-xs">{vendor}</span>
      </td>
      <td className="min-w-28 wrap-anywhere">
        {version ?? missing} {doubt && <Badge tone="unknown">{t(`doubts.${doubt.cause}`)}</Badge>}
        {banner && version && <span className="block text-muted text-xs">{t('banner')}</span>}
      </td>
    </>
  )
}

/** Leaves out the columns that none of the components fills. */
export function ComponentTable({ components }: { components: Component[] }): ReactNode {
  const t = useTranslations('inventory')
  const criticalities = useTranslations('hosts.criticalities')
  const cells = {
    unit: ({ unit }: Component) => unit,
    system: ({ system }: Component) => system,
    findings: ({ findings }: Component) =>
      findings.length > 0 && (
        <span title={findings.join(', ')}>
          {findings.slice(0, FINDINGS_SHOWN).join(', ')}{' '}
          {findings.length > FINDINGS_SHOWN && (
            <span className="text-muted">{t('more', { count: findings.length - FINDINGS_SHOWN })}</span>
          )}
        </span>
      ),
    exposure: ({ exposure }: Component) => exposure !== 'unknown' && <ExposureBadge exposure={exposure} />,
    criticality: ({ criticality }: Component) => criticality && criticalities(criticality),
    owner: ({ owner }: Component) => owner,
  }
  const shown = (Object.keys(cells) as (keyof typeof cells)[]).filter((field) =>
    components.some(cells[field]),
  )
  const headings = [...new Set(components.flatMap(({ details = {} }) => Object.keys(details)))]
  const fields = ['host', 'product', 'version', ...shown] as const
  return (
    <ScrollBox>
      <table className={TABLE}>
        <TableHead
          className="*:h-8"
          labels={[...fields.map((field) => t(`fields.${field}`)), ...headings, t('place')]}
        />
        <tbody>
          {[...components.entries()].map(([position, component]) => (
            <tr key={position} className="border-t">
              <SoftwareCells component={component} />
              {shown.map((field) => (
                <td key={field} className="whitespace-nowrap">
                  {cells[field](component) || (field === 'exposure' && <ExposureBadge exposure="unknown" />)}
                </td>
              ))}
              {headings.map((heading) => (
                <td key={heading} className="max-w-56 truncate" title={component.details?.[heading]}>
                  {component.details?.[heading]}
                </td>
              ))}
              <td className="whitespace-nowrap text-muted">{component.place}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </ScrollBox>
  )
}
