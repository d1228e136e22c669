import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Checkbox } from '@/components/ui/field'
import { usePhrase } from '@/i18n/use-phrase'
import type { Definition } from '@/lib/workflow/definition'
import { appliesTo, GATE_LABELS } from '@/lib/workflow/gates'
import { listGates } from '@/lib/workflow/vocabulary'
import { asObject, type Bound, type Patch, patched } from '../fields/binding'
import { Group } from '../fields/code-field'
import { ChoiceSetting, TextSetting } from '../fields/plain-fields'

export function GateEdgeLabel(label: Bound<string>): ReactNode {
  const t = useTranslations('gates')
  const labels = [...GATE_LABELS, 'error' as const].map((each) => [each, t(`edges.${each}`)] as const)
  return <ChoiceSetting label={t('edge')} options={[['', t('edges.none')], ...labels]} {...label} />
}

/** Unticking a gate leaves its reason blank, so that the validator asks for one. */
export function GateOptOuts({ definition, patch }: { definition: Definition; patch: Patch }): ReactNode {
  const t = useTranslations('gates')
  const say = usePhrase()
  const skipped = asObject(definition.skipGates)
  const gates = listGates().filter((gate) => appliesTo(gate, definition) || gate.id in skipped)

  function setReason(id: string, reason: string | undefined): void {
    const skipGates = patched(skipped, { [id]: reason })
    patch({ skipGates: Object.keys(skipGates).length > 0 ? skipGates : undefined })
  }

  return (
    <Group label={t('builtIn')} hint={t('builtInHint')}>
      {gates.map(({ id, title }) => (
        <div key={id} className="space-y-1">
          <Checkbox
            label={say(title)}
            checked={!(id in skipped)}
            onChange={({ target }) => setReason(id, target.checked ? undefined : '')}
          />
          {id in skipped && (
            <div className="pb-1 pl-6">
              <TextSetting
                label={t('why')}
                long
                value={skipped[id]}
                onChange={(to = '') => setReason(id, to)}
              />
            </div>
          )}
        </div>
      ))}
    </Group>
  )
}
