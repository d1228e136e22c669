import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Badge, type Tone } from '@/components/ui/badge'
import { Button } from '@/components/ui/button'
import { cn } from '@/components/ui/cn'
import { TextField } from '@/components/ui/field'
import { usePhrase } from '@/i18n/use-phrase'
import { addToGroup } from '@/lib/base/groups'
import { join, present, SEMICOLON } from '@/lib/base/text'
import type { FlawOutcome } from '@/lib/triage/forms/describe-plan'
import type { BatchFile } from '@/lib/triage/forms/import-batch'

export const STATE_TONES: Record<BatchFile['state'], Tone> = {
  ready: 'accent',
  imported: 'good',
  unchanged: 'neutral',
  held: 'warning',
  refused: 'danger',
}

const FINDING_COLOURS = { yes: 'text-danger', unknown: 'text-unknown', no: '' }
/** More flaws than this with the same change are counted. */
const NAMED_FLAWS = 3

interface Props {
  file: BatchFile
  busy: boolean
  onChoose(reason?: string): void
}

export function FormRow({ file, busy, onChoose }: Props): ReactNode {
  const [t, say] = [useTranslations('replyForms'), usePhrase()]
  const { unit, fileName, respondent, state, problem, notes } = file
  const groups = new Map<string, FlawOutcome[]>()
  for (const flaw of file.flaws) {
    if (flaw.changes.length > 0) addToGroup(groups, say(join(flaw.changes, SEMICOLON)), flaw)
  }
  const source = present([unit && fileName, respondent?.name, respondent?.phone]).join(' · ')
  return (
    <li className="grid gap-x-4 gap-y-1 px-4 py-2 sm:grid-cols-[6rem_minmax(0,18rem)_minmax(0,1fr)]">
      <div>
        <Badge tone={STATE_TONES[state]}>{t(`states.${state}`)}</Badge>
      </div>
      <div className="wrap-anywhere">
        <p className="font-medium">{unit?.name ?? fileName}</p>
        <p className="text-muted text-xs">{source}</p>
      </div>
      <div className="wrap-anywhere space-y-0.5">
        {problem && <p className="whitespace-pre-line">{say(problem.message)}</p>}
        {[...groups]
          .sort(([, a], [, b]) => a.length - b.length)
          .map(([text, flaws]) => {
            const names = flaws.map(({ name }) => name).join(', ')
            return (
              <p key={text} className={cn(problem && 'text-muted')}>
                <span
                  title={names}
                  className={cn('mr-2 font-medium', FINDING_COLOURS[flaws[0]?.affected ?? 'unknown'])}
                >
                  {flaws.length > NAMED_FLAWS ? t('flaws', { count: flaws.length }) : names}
                </span>{' '}
                {text}
              </p>
            )
          })}
        {notes.length > 0 && <p className="text-warning text-xs">{notes.map(say).join(' ')}</p>}
        {state === 'held' && (
          <form
            className="flex flex-wrap items-end gap-2 pt-1"
            onSubmit={(event) => {
              event.preventDefault()
              onChoose(new FormData(event.currentTarget).get('reason')?.toString())
            }}
          >
            {problem?.code !== 'form-repeated' && (
              <TextField
                label={t('reason')}
                name="reason"
                required
                maxLength={500}
                className="w-80 max-w-full"
              />
            )}
            <Button type="submit" disabled={busy}>
              {t(problem?.code === 'form-repeated' ? 'useThis' : 'useAnyway')}
            </Button>
          </form>
        )}
      </div>
    </li>
  )
}
