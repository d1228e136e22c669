import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { useRunActions } from '@/components/triage/run/run-actions'
import { ActionForm } from '@/components/ui/action-form'
import { Dialog, DialogButton } from '@/components/ui/dialog'
import { DraftStatus } from '@/components/ui/draft-notes'
import { SelectField, TextField } from '@/components/ui/field'
import type { Outcome } from '@/components/ui/outcome'
import { useDraft } from '@/components/ui/use-draft'
import { FINDINGS } from '@/lib/base/finding'
import { CRITICALITIES } from '@/lib/evidence/model/component'
import { HOST_STATUSES, type Host, type HostCell } from '@/lib/triage/rules/case'
import type { HostInput } from '@/lib/triage/rules/host-input/host-row'
import { withTickedRow } from '@/lib/triage/rules/hosts/host-table'
import { nameHost } from './filter'
import { nameOnly, PasteBox } from './paste-box'

/** For one host every cell is set as shown. For several, only the cells that are filled in. */
export function EditHosts({
  hosts,
  apply,
  onClose,
}: {
  hosts: Host[]
  apply: (cells: Partial<Host>) => Promise<Outcome>
  onClose: () => void
}): ReactNode {
  const t = useTranslations()
  const { drafts } = useRunActions()
  const only = hosts.length === 1 ? hosts[0] : undefined
  const cell = (name: HostCell) => ({ name, label: t(`hosts.${name}`), defaultValue: only?.[name] ?? '' })
  const text = (name: HostCell) => ({ ...cell(name), placeholder: only ? undefined : t('hosts.unchanged') })
  const unchanged = only ? [] : [['', t('hosts.unchanged')] as const]
  return (
    <Dialog
      title={
        only ? t('hosts.editOne', { host: nameHost(only) }) : t('hosts.editMany', { count: hosts.length })
      }
      onClose={onClose}
    >
      <ActionForm
        draft={`${drafts}.hosts.${hosts.map((host) => `${nameHost(host)} ${host.product}`)}`}
        action={(values) =>
          apply(Object.fromEntries(Object.entries(values).filter(([, value]) => only || value?.trim())))
        }
      >
        <div className="grid grid-cols-2 gap-3">
          {only && <TextField {...text('host')} required />}
          {only && <TextField {...text('ip')} />}
          <SelectField
            {...cell('status')}
            options={[
              ...unchanged,
              ...HOST_STATUSES.map((status) => [status, t(`hosts.statuses.${status}`)] as const),
            ]}
          />
          <SelectField
            {...cell('exposure')}
            options={[
              ...unchanged,
              ...FINDINGS.map((finding) => [finding, t(`finding.${finding}`)] as const),
            ]}
          />
          <TextField {...text('product')} />
          <TextField {...text('version')} />
          <TextField {...text('owner')} />
          <TextField {...cell('date')} type="date" />
          <SelectField
            {...cell('criticality')}
            options={[
              ['', t(only ? 'hosts.unstated' : 'hosts.unchanged')],
              ...CRITICALITIES.map((each) => [each, t(`hosts.criticalities.${each}`)] as const),
            ]}
          />
          <TextField {...text('system')} />
          <TextField {...text('measure')} />
          <TextField {...cell('retestDate')} type="date" />
          <TextField {...text('justification')} className="col-span-2" hint={t('hosts.justificationHint')} />
        </div>
      </ActionForm>
    </Dialog>
  )
}

export function PasteHosts({
  ticked,
  save,
}: {
  ticked: Host[]
  save: (hosts: HostInput[]) => Promise<Outcome>
}): ReactNode {
  const t = useTranslations('hosts')
  const { readHosts, drafts } = useRunActions()
  const draft = useDraft<string>(`${drafts}.pasted-hosts`)
  const [text, host] = [draft.value ?? '', nameOnly(ticked)]

  async function add(): Promise<Outcome> {
    const read = await readHosts(text, host)
    if (!read.ok) return read
    // A row that is only ticked stays as it is.
    return save(withTickedRow(ticked, read.value.hosts).filter((row) => !ticked.some((each) => each === row)))
  }

  return (
    <DialogButton size="small" label={t('paste')}>
      <ActionForm action={() => draft.save(add)} submit={t('add')} secondary={<DraftStatus draft={draft} />}>
        <p className="text-muted">{t('mergeHint')}</p>
        <PasteBox
          text={text}
          host={host}
          read={readHosts}
          onChange={(typed) => draft.update(() => typed || null)}
        />
        <p className="text-muted text-xs">{t('packagesHint')}</p>
      </ActionForm>
    </DialogButton>
  )
}
