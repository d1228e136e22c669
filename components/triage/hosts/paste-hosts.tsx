import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { useRunActions } from '@/components/triage/run/run-actions'
import { ActionForm } from '@/components/ui/action-form'
import { DialogButton } from '@/components/ui/dialog'
import { DraftStatus } from '@/components/ui/draft-notes'
import { failureOfRefusal, type Outcome } from '@/components/ui/outcome'
import { useDraft } from '@/components/ui/use-draft'
import type { Host } from '@/lib/triage/rules/case'
import { mergeHosts } from '@/lib/triage/rules/hosts/host-table'
import { PasteBox } from './paste-box'

export function PasteHosts({
  hosts,
  save,
}: {
  hosts: Host[]
  save: (hosts: Host[]) => Promise<Outcome>
}): ReactNode {
  const t = useTranslations('hosts')
  const { readHosts, drafts } = useRunActions()
  const draft = useDraft<string>(`${drafts}.pasted-hosts`)
  const text = draft.value ?? ''

  async function add(): Promise<Outcome> {
    const read = await readHosts(text)
    if (!read.ok) return read
    try {
      return await save(mergeHosts(hosts, read.value.hosts))
    } catch (error) {
      return failureOfRefusal(error)
    }
  }

  return (
    <DialogButton size="small" label={t('paste')}>
      <ActionForm action={() => draft.save(add)} submit={t('add')} secondary={<DraftStatus draft={draft} />}>
        <p className="text-muted">{t('mergeHint')}</p>
        <PasteBox text={text} read={readHosts} onChange={(typed) => draft.update(() => typed || null)} />
      </ActionForm>
    </DialogButton>
  )
}
