import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Checkbox } from '@/components/ui/field'
import type { InventorySummary } from '@/lib/evidence/inventory/model'

const DAY_MS = 86_400_000

export function InventoryChoice({
  inventories,
  ticked,
  onTick,
}: {
  inventories: InventorySummary[]
  ticked: string[]
  onTick: (id: string, on: boolean) => void
}): ReactNode {
  const t = useTranslations('home')
  if (inventories.length === 0) return null
  return (
    <fieldset className="min-w-0">
      <legend className="mb-1 font-medium">{t('compareWith')}</legend>
      <div className="flex max-h-36 flex-wrap gap-x-5 gap-y-1 overflow-y-auto">
        {inventories.map(({ id, name, hosts, takenAt, uploadedAt }) => (
          <Checkbox
            key={id}
            checked={ticked.includes(id)}
            onChange={({ target }) => onTick(id, target.checked)}
            label={
              <span className="min-w-0 break-words">
                {name}{' '}
                <span className="text-muted text-xs" suppressHydrationWarning>
                  {t('inventory', {
                    hosts,
                    days: Math.max(0, Math.floor((Date.now() - Date.parse(takenAt ?? uploadedAt)) / DAY_MS)),
                  })}
                </span>
              </span>
            }
          />
        ))}
      </div>
    </fieldset>
  )
}
