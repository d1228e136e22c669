import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import type { WorkflowNode } from '@/lib/workflow/definition'
import type { Bound, Patch } from '../fields/binding'
import { TextSetting } from '../fields/plain-fields'

export interface NodeFormProps {
  node: WorkflowNode
  patch: Patch
}

export function OutputKey({ usual, ...bound }: Bound & { usual: string }): ReactNode {
  const t = useTranslations('forms')
  return <TextSetting label={t('outputKey')} hint={t('outputKeyHint')} placeholder={usual} {...bound} />
}
