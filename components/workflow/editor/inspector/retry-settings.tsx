import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import type { JsonObject } from '@/lib/base/json'
import { asObject, type Bound, bind, patched } from '../fields/binding'
import { NumberSetting } from '../fields/plain-fields'

export function RetrySettings({ value, onChange }: Bound): ReactNode {
  const t = useTranslations('inspector')
  const policy = typeof value === 'number' ? { max_retries: value } : asObject(value)
  // A blank count takes the whole setting away, also while it is only being retyped.
  const [setAside, putAside] = useState<JsonObject>({})
  const at = bind(policy, (values) => {
    const changed = patched({ ...setAside, ...policy }, values)
    const blank = changed.max_retries === undefined
    putAside(blank ? changed : {})
    onChange(blank ? undefined : changed)
  })
  return (
    <>
      <NumberSetting
        label={t('retries')}
        hint={t('retriesHint')}
        placeholder="0"
        min={0}
        step={1}
        {...at('max_retries')}
      />
      {Boolean(policy.max_retries) && (
        <div className="grid grid-cols-2 gap-3">
          <NumberSetting label={t('retryDelay')} placeholder="1" min={0} {...at('delay_s')} />
          <NumberSetting label={t('retryBackoff')} placeholder="2" min={1} {...at('backoff')} />
        </div>
      )}
    </>
  )
}
