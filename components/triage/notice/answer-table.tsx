import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Callout } from '@/components/ui/callout'
import { cn } from '@/components/ui/cn'
import { Select, TextField } from '@/components/ui/field'
import { Link } from '@/components/ui/link'
import { ScrollBox } from '@/components/ui/scroll-box'
import { usePhrase } from '@/i18n/use-phrase'
import { FINDINGS } from '@/lib/base/finding'
import type { Phrase } from '@/lib/base/language'
import { TOPICS, type Topic } from '@/lib/triage/rules/case'
import {
  type Choice,
  type Choices,
  deniesHits,
  hasHostsAtRisk,
  isAsked,
  NEED_SCOPE,
  type OpenFlaw,
  readChoice,
} from './answer-choices'
import { useHostWords } from './grid-cell'

const CELL = 'px-2 py-1 text-left align-top first:pl-0'

/** Flaws down and questions across. The first row answers a question for every flaw that has no answer to it yet. */
export function AnswerTable({
  flaws,
  choices,
  refusals,
  onChange,
}: {
  flaws: OpenFlaw[]
  choices: Choices
  /** By run. */
  refusals: Record<string, Phrase>
  onChange: (choices: Choices) => void
}): ReactNode {
  const t = useTranslations()
  const say = usePhrase()
  const hostWords = useHostWords()
  const optionsOn = (topic: Topic): [Choice, string][] => [
    ['', '—'],
    ...FINDINGS.map((finding): [Choice, string] => [finding, t(`finding.${finding}`)]),
    ...(topic === 'remediation' ? [['mitigated', t('answering.mitigated')] as [Choice, string]] : []),
  ]
  const askedOn = (topic: Topic): OpenFlaw[] => flaws.filter((flaw) => isAsked(choices, flaw, topic))
  const blankOn = (topic: Topic): OpenFlaw[] =>
    askedOn(topic).filter((flaw) => !readChoice(choices, flaw, topic))
  function choose(some: OpenFlaw[], change: Choices['flaws'][string]): void {
    const changed = some.map(({ runId }) => [runId, { ...choices.flaws[runId], ...change }])
    onChange({ ...choices, flaws: { ...choices.flaws, ...Object.fromEntries(changed) } })
  }
  return (
    <>
      <ScrollBox>
        <table className="w-full min-w-2xl table-fixed">
          <thead className="text-muted text-xs">
            <tr>
              <th className={cn(CELL, 'w-[30%] font-medium')}>{t('grid.flaw')}</th>
              {TOPICS.map((topic) => (
                <th key={topic} className={cn(CELL, 'font-medium')}>
                  {t(`answering.topics.${topic}`)}
                </th>
              ))}
            </tr>
          </thead>
          {flaws.length > 1 && (
            <tbody>
              <tr>
                <th scope="row" className={cn(CELL, 'align-middle font-normal text-muted')}>
                  {t('answering.rest')}
                </th>
                {TOPICS.map((topic) => (
                  <td key={topic} className={CELL}>
                    {askedOn(topic).length > 1 && (
                      <Select
                        aria-label={`${t('answering.rest')}: ${t(`answering.topics.${topic}`)}`}
                        className="h-7"
                        value=""
                        disabled={blankOn(topic).length === 0}
                        options={optionsOn(topic)}
                        onChange={({ target }) => choose(blankOn(topic), { [topic]: target.value })}
                      />
                    )}
                  </td>
                ))}
              </tr>
            </tbody>
          )}
          {flaws.map((flaw) => {
            const { runId, name, href, cell } = flaw
            const refusal = refusals[runId] ?? flaw.refusal
            const isDenied = isAsked(choices, flaw, 'asset') && readChoice(choices, flaw, 'asset') === 'no'
            const clearsHosts = isDenied && hasHostsAtRisk(flaw)
            const needsReason = clearsHosts || TOPICS.some((topic) => deniesHits(choices, flaw, topic))
            return (
              <tbody key={runId} className="border-t">
                <tr>
                  <th scope="row" className={cn(CELL, 'wrap-anywhere py-2 font-normal')}>
                    <Link href={href} className="text-accent hover:underline">
                      {say(name)}
                    </Link>{' '}
                    <span className="text-muted text-xs">
                      {hostWords(cell.hosts)}{' '}
                      {cell.forUnits > 0 && t('grid.forUnits', { count: cell.forUnits })}
                    </span>
                  </th>
                  {TOPICS.map((topic) => (
                    <td key={topic} className={CELL}>
                      {isAsked(choices, flaw, topic) && (
                        <Select
                          aria-label={`${say(name)}: ${t(`answering.topics.${topic}`)}`}
                          className={cn(
                            'h-7',
                            readChoice(choices, flaw, topic) === cell.offered[topic] && 'bg-note',
                          )}
                          value={readChoice(choices, flaw, topic)}
                          options={optionsOn(topic)}
                          onChange={({ target }) => choose([flaw], { [topic]: target.value })}
                        />
                      )}
                    </td>
                  ))}
                </tr>
                {(refusal || needsReason || cell.hits) && (
                  <tr>
                    <td colSpan={TOPICS.length + 1} className="space-y-2 pb-2">
                      {cell.hits && <p className="text-warning text-xs">{say(cell.hits.found)}</p>}
                      {refusal && <Callout tone="danger">{say(refusal)}</Callout>}
                      {needsReason && (
                        <TextField
                          label={t(clearsHosts ? 'answering.justification' : 'searches.whyNo', {
                            name: say(name),
                          })}
                          hint={clearsHosts ? t('answering.justificationHint') : undefined}
                          value={choices.flaws[runId]?.justification ?? ''}
                          onChange={({ target }) => choose([flaw], { justification: target.value })}
                        />
                      )}
                    </td>
                  </tr>
                )}
              </tbody>
            )
          })}
        </table>
      </ScrollBox>
      <div className="grid gap-3 empty:hidden sm:grid-cols-2">
        {NEED_SCOPE.filter((topic) =>
          askedOn(topic).some((flaw) => readChoice(choices, flaw, topic) === 'no'),
        ).map((topic) => (
          <TextField
            key={topic}
            label={t(`answering.checked.${topic}`)}
            placeholder={t(`answering.checkedExample.${topic}`)}
            required
            value={choices.checked[topic] ?? ''}
            onChange={({ target }) =>
              onChange({ ...choices, checked: { ...choices.checked, [topic]: target.value } })
            }
          />
        ))}
      </div>
    </>
  )
}
