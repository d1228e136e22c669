import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Badge } from '@/components/ui/badge'
import { Card } from '@/components/ui/card'
import { GateList } from '@/components/workflow/gates/gate-list'
import type { RunGate } from '@/lib/report/files/outdated'

export function RunGates({ gates }: { gates: RunGate[] }): ReactNode {
  const t = useTranslations()
  const [current, outdated] = [gates.filter((gate) => !gate.outdated), gates.filter((gate) => gate.outdated)]
  return (
    gates.length > 0 && (
      <Card title={t('gates.title')} flush>
        {current.length > 0 && <GateList gates={current} />}
        {outdated.length > 0 && (
          <details className="border-t first:border-t-0">
            <summary className="cursor-pointer px-4 py-3 text-muted">
              <Badge tone="warning">{t('report.outdated')}</Badge> {t('gates.outdated')}
            </summary>
            <GateList gates={outdated} />
          </details>
        )}
      </Card>
    )
  )
}
