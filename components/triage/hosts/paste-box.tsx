import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { FailureNote } from '@/components/ui/callout'
import { Textarea } from '@/components/ui/field'
import { failureOfAction, type Outcome } from '@/components/ui/outcome'
import { useAfterPause } from '@/components/ui/use-polling'
import type { ReadHosts } from '@/lib/triage/rules/host-input/read-hosts'

const PAUSE_MS = 400
const NAMES_SHOWN = 5

/** `host` is the one that is ticked, for a list of packages that names none. */
export type ReadHostText = (text: string, host?: string) => Promise<Outcome<ReadHosts>>

export function nameOnly(ticked: { host: string }[]): string | undefined {
  return ticked.length === 1 ? ticked[0]?.host : undefined
}

/** Shows how the text will be read before anything is saved. */
export function PasteBox({
  text,
  host,
  onChange,
  read: readText,
}: {
  text: string
  host?: string
  read: ReadHostText
  onChange: (text: string) => void
}): ReactNode {
  const t = useTranslations('hosts')
  const reading = useAfterPause(`${host}\n${text}`, PAUSE_MS, async () =>
    text.trim() ? readText(text, host).catch(failureOfAction) : null,
  )
  const read = reading?.ok ? reading.value : null
  const names = read?.hosts.slice(0, NAMES_SHOWN).map((row) => row.host) ?? []
  const packages = read?.hosts.reduce((sum, row) => sum + (row.packages?.length ?? 0), 0) ?? 0
  const lines = read?.ignoredLines ?? []
  return (
    <div className="space-y-1.5">
      <Textarea
        aria-label={t('paste')}
        placeholder={`${t('pasteHint')}\n${t('example')}`}
        value={text}
        onChange={({ target }) => onChange(target.value)}
        spellCheck={false}
      />
      {read && (
        <p role="status" className="text-xs">
          {t('read', {
            count: read.hosts.length,
            names: names.join(', ') + (read.hosts.length > NAMES_SHOWN ? '…' : ''),
          })}
          {packages > 0 && <span className="block">{t('packages', { count: packages })}</span>}
          {lines.length > 0 && (
            <span className="block text-warning">
              {t('ignoredLines', {
                count: lines.length,
                lines: lines.slice(0, NAMES_SHOWN).join(', ') + (lines.length > NAMES_SHOWN ? '…' : ''),
              })}
            </span>
          )}
          {read.ignoredColumns.length > 0 && (
            <span className="block text-warning">
              {t('ignored', { columns: read.ignoredColumns.join(', ') })}
            </span>
          )}
        </p>
      )}
      {reading && !reading.ok && <FailureNote failure={reading} />}
    </div>
  )
}
