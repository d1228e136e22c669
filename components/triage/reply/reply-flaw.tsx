import { useLocale, useTranslations } from 'next-intl'
import { Fragment, type ReactNode, useId } from 'react'
import { HostStatusBadge } from '@/components/triage/hosts/host-badges'
import type { SearchAccess } from '@/components/triage/searches/search-details'
import { fillFromSearches, findProposal } from '@/components/triage/searches/search-draft'
import { SearchPanel } from '@/components/triage/searches/search-panel'
import { FailureNote } from '@/components/ui/callout'
import { CARD } from '@/components/ui/card'
import type { Failure } from '@/components/ui/outcome'
import { AnswerField } from '@/components/workflow/question/answer-field'
import { Choices } from '@/components/workflow/question/choices'
import { type Draft, type DraftValue, isNeeded, valueIn } from '@/components/workflow/question/draft'
import { usePhrase } from '@/i18n/use-phrase'
import { FINDINGS } from '@/lib/base/finding'
import { join, SEMICOLON } from '@/lib/base/text'
import type { ReplyFlaw, ReplyQuestion } from '@/lib/triage/notices/unit-reply'
import type { FormField } from '@/lib/workflow/form'
import {
  type Drafts,
  findingField,
  isOnAssets,
  listAtRisk,
  listShown,
  offerDraft,
  readDraft,
  sortFields,
} from './reply-draft'

const HOSTS_SHOWN = 8

interface Props {
  flaw: ReplyFlaw
  /** Its place in the notice, as the message numbers it. */
  number: number
  drafts: Drafts
  /** The question on assets as the page's top has put it, which is not repeated for each flaw. */
  askedAbove: string | null
  access: SearchAccess
  failure: Failure | null
  onChange(question: ReplyQuestion, field: FormField, value: DraftValue | undefined): void
  onUploading(under: boolean): void
}

/** One flaw with its open questions. */
export function FlawCard(props: Props): ReactNode {
  const { flaw, number, drafts, failure } = props
  const say = usePhrase()
  const [id, language] = [useId(), useLocale()]
  return (
    <section aria-labelledby={id} className={`${CARD} space-y-3 p-4`}>
      <h2 id={id} className="wrap-anywhere font-semibold text-base">
        {number}. {say(flaw.name)}
      </h2>
      <dl className="grid gap-x-3 gap-y-0.5 sm:grid-cols-[auto_minmax(0,1fr)]">
        {flaw.facts.map(([label, text]) => (
          <Fragment key={label.en}>
            <dt className="text-muted max-sm:pt-1 max-sm:text-xs">{say(label)}</dt>
            <dd className="wrap-anywhere">{say(text)}</dd>
          </Fragment>
        ))}
      </dl>
      <Matches flaw={flaw} />
      {listShown(drafts, flaw).map((question) => (
        <Question
          key={question.id}
          {...props}
          question={question}
          draft={{
            ...fillFromSearches(flaw.searches, question.form, language),
            ...readDraft(drafts, flaw, question),
          }}
        />
      ))}
      <FailureNote failure={failure} />
    </section>
  )
}

function Matches({ flaw }: { flaw: ReplyFlaw }): ReactNode {
  const t = useTranslations('reply')
  const hosts = listAtRisk(flaw)
  if (hosts.length === 0) return null
  return (
    <div className="space-y-1 rounded-md bg-subtle px-3 py-2">
      <p className="font-medium">{t('onRecord', { count: hosts.length })}</p>
      <ul className="space-y-1">
        {hosts.slice(0, HOSTS_SHOWN).map(({ host, ip, product, version, status, system }) => (
          <li key={[host, ip, product, version].join()} className="flex items-center gap-2">
            <span className="wrap-anywhere min-w-0 flex-1">
              {host}{' '}
              <span className="text-muted">
                {[system, ip !== host && ip, version].filter(Boolean).join(' · ')}
              </span>
            </span>
            <HostStatusBadge status={status} />
          </li>
        ))}
      </ul>
      {hosts.length > HOSTS_SHOWN && (
        <p className="text-muted">{t('moreHosts', { count: hosts.length - HOSTS_SHOWN })}</p>
      )}
    </div>
  )
}

function Question({
  flaw,
  question,
  draft,
  askedAbove,
  access,
  onChange,
  onUploading,
}: Props & { question: ReplyQuestion; draft: Draft }): ReactNode {
  const t = useTranslations()
  const say = usePhrase()
  const { form, guidance } = question
  const finding = findingField(form)
  const chosen = draft[finding.key]
  const isOffered = chosen !== undefined && offerDraft(flaw, question)?.[finding.key] === chosen
  const proposal = findProposal(flaw.searches, form)
  const proposed =
    proposal && t(`searches.proposed.${proposal.finding}`, { doubts: say(join(proposal.doubts, SEMICOLON)) })
  const offered = proposal && proposal.finding === chosen ? proposed : t('reply.offered')
  const { main, more } = sortFields(flaw, form, draft)
  // The list above already shows what an offered answer names.
  const [first, folded] = isOffered
    ? [main.filter(isNotHosts), [...main.filter((each) => !isNotHosts(each)), ...more]]
    : [main, more]
  const prompt = say(form.prompt)
  const show = (field: FormField): ReactNode => (
    <AnswerField
      key={field.key}
      field={field}
      value={valueIn(draft, field.key)}
      required={isNeeded(field, draft) || (field.key === 'justification' && main.includes(field))}
      onChange={(value) => onChange(question, field, value)}
      onUploading={onUploading}
    />
  )
  return (
    <div className="space-y-2.5 border-t pt-3">
      <Choices
        label={isOnAssets(question) && prompt === askedAbove ? t('reply.affected') : prompt}
        hint={
          isOffered
            ? offered
            : chosen === 'unknown'
              ? t('question.unknownHint')
              : proposal?.finding === 'unknown'
                ? proposed
                : undefined
        }
        choices={FINDINGS.map((each) => ({
          value: each,
          label: t(`finding.${each}`),
          unknown: each === 'unknown',
        }))}
        value={chosen}
        required={false}
        onChange={(value) => onChange(question, finding, value)}
      />
      <SearchPanel view={flaw.searches} topic={form.topic} hosts={flaw.hosts} access={access} />
      {chosen !== undefined && first.map(show)}
      <details>
        <summary className="w-fit py-1 text-accent text-xs">
          {t(chosen === undefined ? 'question.guidance' : 'reply.more')}
        </summary>
        <div className="mt-2 space-y-3">
          <ul className="list-disc space-y-1 pl-5 text-muted">
            {guidance.map((line) => (
              <li key={line.en}>{say(line)}</li>
            ))}
          </ul>
          {chosen !== undefined && folded.map(show)}
        </div>
      </details>
    </div>
  )
}

function isNotHosts({ type }: FormField): boolean {
  return type !== 'hosts'
}
