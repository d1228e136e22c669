'use client'

import { useRouter } from 'next/navigation'
import { useLocale, useTranslations } from 'next-intl'
import { type FormEvent, type ReactNode, useState } from 'react'
import { hostsFieldView } from '@/components/triage/hosts/hosts-field'
import type { ReadHostText } from '@/components/triage/hosts/paste-box'
import { adaptToSearches, fillFromSearches } from '@/components/triage/searches/search-draft'
import { Button } from '@/components/ui/button'
import { Callout, FailureNote } from '@/components/ui/callout'
import { CARD } from '@/components/ui/card'
import { TextField } from '@/components/ui/field'
import { type Failure, type Outcome, sendJson, UNREACHABLE } from '@/components/ui/outcome'
import { useAction } from '@/components/ui/use-action'
import { useDraft } from '@/components/ui/use-draft'
import { useHydrated } from '@/components/ui/use-hydrated'
import { useStored } from '@/components/ui/use-stored'
import { AnswerContext, QuestionSlots } from '@/components/workflow/question/answer-actions'
import { answerOf } from '@/components/workflow/question/draft'
import { usePhrase } from '@/i18n/use-phrase'
import type { AnsweredFlaw } from '@/lib/triage/notices/answer-flaws'
import type { ReplyFlaw, UnitReply } from '@/lib/triage/notices/unit-reply'
import {
  changeDraft,
  type Drafts,
  findingField,
  isOnAssets,
  listAtRisk,
  listShown,
  readDraft,
  readFinding,
} from './reply-draft'
import { FlawCard } from './reply-flaw'
import { SettledFlaws } from './settled-flaws'

interface Props {
  reply: UnitReply
  /** The link's token, or for someone who is signed in, how pasted hosts are read. `null` may not answer. */
  via: { token: string } | { readHosts: ReadHostText } | null
}

/** All of a unit's open questions on a notice, sent with one button. What has no choice yet stays open. */
export function ReplyForm({ reply: { noticeId, unitId, flaws: asked }, via }: Props): ReactNode {
  const flaws = asked.map((flaw) => ({
    ...flaw,
    open: flaw.open.map((question) => ({ ...question, form: adaptToSearches(flaw.searches, question.form) })),
  }))
  const language = useLocale()
  const t = useTranslations('reply')
  const say = usePhrase()
  const router = useRouter()
  const hydrated = useHydrated()
  const stored = useDraft<Drafts>(`reply.${noticeId}.${unitId}`)
  const [name, phone] = [useStored<string>('paicha.link-name'), useStored<string>('paicha.link-phone')]
  const { pending, failure, run } = useAction()
  const [refusals, setRefusals] = useState<Record<string, Failure>>({})
  const [saved, setSaved] = useState(0)
  const [uploads, setUploads] = useState(0)
  const drafts = stored.value ?? {}
  const linkUrl = via && 'token' in via ? `/api/v1/answer/${via.token}` : null
  const read: ReadHostText =
    via && 'readHosts' in via ? via.readHosts : (text, host) => sendJson(`${linkUrl}/hosts`, { text, host })
  const open = flaws.filter((flaw) => flaw.open.length > 0)
  const assetQuestion = open.flatMap((flaw) => flaw.open).find(isOnAssets)
  const askedAbove = assetQuestion ? say(assetQuestion.form.prompt) : null
  const listChosen = (flaw: ReplyFlaw) =>
    listShown(drafts, flaw).filter((each) => readFinding(drafts, flaw, each))
  const ready = open.filter((flaw) => listChosen(flaw).length > 0)
  // A flaw with a host or a hit on record takes a justification, and so a "no" of its own.
  const untouched = open
    .filter((flaw) => listAtRisk(flaw).length === 0 && !flaw.searches.contested.includes('asset'))
    .flatMap((flaw) => flaw.open.filter((each) => isOnAssets(each) && !readFinding(drafts, flaw, each)))

  function denyUntouched(): void {
    const denials = untouched.map(({ id, form }) => [id, { ...drafts[id], [findingField(form).key]: 'no' }])
    stored.update((before) => ({ ...before, ...Object.fromEntries(denials) }))
  }

  async function post(): Promise<Outcome<{ flaws: AnsweredFlaw[] }>> {
    const answers: object[] = []
    for (const flaw of ready) {
      for (const question of listChosen(flaw)) {
        const views = { hosts: hostsFieldView(flaw.hosts, read) }
        const filled = fillFromSearches(flaw.searches, question.form, language)
        const values = await answerOf(
          question.form,
          { ...filled, ...readDraft(drafts, flaw, question) },
          views,
        )
        if (!values.ok) {
          setRefusals({ [flaw.runId]: values })
          return values
        }
        answers.push({ runId: flaw.runId, question: question.nodeId, values: values.value })
      }
    }
    return linkUrl
      ? sendJson(`${linkUrl}/flaws`, { name: name.value, phone: phone.value, answers })
      : sendJson(`/api/v1/notices/${noticeId}/answers`, { unitId, answers })
  }

  function send(event: FormEvent): void {
    event.preventDefault()
    setRefusals({})
    setSaved(0)
    run(post, ({ flaws: results }) => {
      const refused = results.flatMap(({ runId, error }) => (error ? [[runId, { ok: false, ...error }]] : []))
      // The drafts stay: those of answered questions are never shown again, but lend their words to later ones.
      setRefusals(Object.fromEntries(refused))
      setSaved(results.length - refused.length)
      router.refresh()
      scrollTo({ top: 0 })
    })
  }

  const refused = flaws.flatMap(({ runId }, at) => (refusals[runId] ? at + 1 : []))
  return (
    <div className="space-y-4">
      {saved > 0 && open.length > 0 && <Callout tone="good">{t('saved', { count: open.length })}</Callout>}
      {refused.length > 0 && !failure && (
        <Callout tone="danger">
          {t('refused', { count: refused.length, numbers: refused.join(', ') })}
        </Callout>
      )}
      {open.length > 0 && (
        <form method="post" onSubmit={send}>
          <fieldset disabled={!hydrated || pending || !via} className="min-w-0 space-y-4">
            {linkUrl && (
              <div className={`${CARD} grid gap-3 p-4 sm:grid-cols-2`}>
                <TextField
                  label={t('name')}
                  autoComplete="name"
                  required
                  value={name.value ?? ''}
                  onChange={({ target }) => name.update(() => target.value)}
                />
                <TextField
                  label={t('phone')}
                  type="tel"
                  autoComplete="tel"
                  value={phone.value ?? ''}
                  onChange={({ target }) => phone.update(() => target.value)}
                />
              </div>
            )}
            {askedAbove && (
              <p className="whitespace-pre-wrap">
                <span className="text-muted">{t('forEach')}</span>{' '}
                <span className="font-medium">{askedAbove}</span>
              </p>
            )}
            {open.map((flaw) => (
              <AnswerContext
                key={flaw.runId}
                value={{
                  runId: flaw.runId,
                  uploadUrl: linkUrl ? `${linkUrl}/attachments?runId=${flaw.runId}` : undefined,
                  answer: async () => UNREACHABLE,
                }}
              >
                <QuestionSlots value={{ fields: { hosts: hostsFieldView(flaw.hosts, read) } }}>
                  <FlawCard
                    flaw={flaw}
                    number={flaws.indexOf(flaw) + 1}
                    drafts={drafts}
                    askedAbove={askedAbove}
                    access={linkUrl ? { linkUrl } : via ? 'analyst' : 'viewer'}
                    failure={refusals[flaw.runId] ?? null}
                    onChange={(question, field, value) =>
                      stored.update((before) => ({
                        ...before,
                        [question.id]: changeDraft(before ?? {}, flaws, flaw, question, field, value),
                      }))
                    }
                    onUploading={(under) => setUploads((count) => count + (under ? 1 : -1))}
                  />
                </QuestionSlots>
              </AnswerContext>
            ))}
            {via && (
              <div className="sticky bottom-0 space-y-2 rounded-t-lg border bg-surface p-3 shadow-lg">
                <FailureNote failure={failure} />
                <div className="flex flex-wrap items-center gap-2 max-sm:*:min-h-10 max-sm:*:grow">
                  {untouched.length > 1 && (
                    <Button onClick={denyUntouched}>
                      {t(untouched.length === open.length ? 'noneOfAll' : 'noneOfRest', {
                        count: untouched.length,
                      })}
                    </Button>
                  )}
                  <Button
                    type="submit"
                    variant="primary"
                    busy={pending}
                    disabled={uploads > 0 || ready.length === 0}
                  >
                    {t('submit', { ready: ready.length, count: open.length })}
                  </Button>
                </div>
              </div>
            )}
          </fieldset>
        </form>
      )}
      <SettledFlaws flaws={flaws} refusals={refusals} />
    </div>
  )
}
