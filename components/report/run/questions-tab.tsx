import { useLocale, useTimeZone, useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { IntelligenceControls, TypeInFacts } from '@/components/triage/case/fact-controls'
import { IntelligenceCard } from '@/components/triage/case/intelligence-card'
import { NoticeCard } from '@/components/triage/case/notice-card'
import { Conflicts, ModelSummaryCard, VerdictCard } from '@/components/triage/case/verdict-card'
import { MatchCard } from '@/components/triage/hosts/match-card'
import { RunQuestions } from '@/components/triage/run/triage-questions'
import { Callout } from '@/components/ui/callout'
import { Link } from '@/components/ui/link'
import { QuestionCard } from '@/components/workflow/question/question-card'
import { SettledQuestions } from '@/components/workflow/question/settled-questions'
import { usePhrase } from '@/i18n/use-phrase'
import type { Phrase } from '@/lib/base/language'
import type { AttachmentLink } from '@/lib/engine/questions/attachments'
import { mayAnswer } from '@/lib/engine/runs/answers'
import type { RunQuestion } from '@/lib/engine/runs/read/read-run'
import { isCveId } from '@/lib/evidence/model/ids'
import { type Actor, hasRole } from '@/lib/platform/accounts/roles'
import type { Run } from '@/lib/report/runs/get-run'
import type { StoredCase } from '@/lib/triage/cases/load-case'
import type { SearchView } from '@/lib/triage/cases/search-view'
import type { Topic } from '@/lib/triage/rules/case'
import { pickCells } from '@/lib/triage/rules/hosts/host-table'
import { classifyReply, ownPart } from '@/lib/triage/rules/units'
import { assess } from '@/lib/triage/rules/verdict/assess'
import { WEAKNESSES } from '@/lib/triage/rules/wording/weaknesses'
import { withCurrentSummary } from '@/lib/triage/runs/current-output'
import { RunGates, RunOutcome } from './run-outcome'

/** The warnings that tell the analyst to type in what is known. */
const ASK_FOR_FACTS = ['not-found', 'no-intelligence']

const WORDING_KEYS = ['scope', 'summary', 'next_steps', 'recipient', 'serial']

/** The edition asks for these, so the page does not. A test run has no edition, and a program may still send them. */
function withoutWording(question: RunQuestion): RunQuestion {
  const fields = question.form.fields.filter(
    ({ key, required, requiredWhen }) => required || requiredWhen || !WORDING_KEYS.includes(key),
  )
  return { ...question, form: { ...question.form, fields } }
}

export interface QuestionsTabProps {
  actor: Actor
  run: Run
  triage: StoredCase | null
  guidance: Record<Topic, Phrase[]> | null
  searches?: SearchView | null
  attachments: AttachmentLink[]
  /** The name of the step that failed the run. */
  failedStep: string | null
  noticeId: string | null
}

export function QuestionsTab({
  actor,
  run,
  triage,
  guidance,
  searches: view,
  attachments,
  failedStep,
  noticeId,
}: QuestionsTabProps): ReactNode {
  const t = useTranslations('run')
  const tWatch = useTranslations('watch')
  const tRoot = useTranslations()
  const timeZone = useTimeZone() ?? 'UTC'
  const say = usePhrase()
  const hosts = triage?.hosts.map(pickCells) ?? []
  const language = useLocale()
  const editable = hasRole(actor, 'analyst') && !run.finishedAt
  const maySearch = editable || (hasRole(actor, 'analyst') && run.status === 'succeeded')
  const searches = view && { view, access: maySearch ? ('analyst' as const) : ('viewer' as const) }
  const questions = run.questions.filter(({ runId, unitId }) => !unitId || runId !== run.id)
  const open = questions.filter(({ state }) => state === 'open')
  const settled = questions.filter(({ state }) => state !== 'open')
  const decisive = triage ? assess(ownPart(triage)).verdict.decisive : []
  const awaited = triage?.units?.filter((unit) => classifyReply(unit) !== 'answered').length ?? 0
  const correctable = settled.filter(
    ({ runId, nodeId, assignee }) =>
      runId === run.id &&
      (editable || run.status === 'succeeded') &&
      triage?.questions.some((question) => question.nodeId === nodeId) &&
      mayAnswer(actor, assignee, run.test),
  )
  // A block of green at the top would read as an all-clear, so gates lead only when one needs attention.
  const gatesPassed = run.gates.every(({ verdict }) => verdict === 'green' || verdict === 'not_applicable')
  const weaknesses = Object.entries(WEAKNESSES)
    .map(([id, { name }]): [string, string] => [id, `${say(name)} (${id})`])
    .sort(([, a], [, b]) => a.localeCompare(b, language))
  const typing = triage && editable && { facts: triage.facts, takesAlias: !isCveId(triage.id), weaknesses }
  return (
    <div className="grid items-start gap-5 lg:grid-cols-[minmax(0,1fr)_23rem]">
      <div className="min-w-0 space-y-4">
        {triage && <Conflicts runId={run.id} triage={triage} />}
        {run.warnings
          ?.filter(({ code }) => code !== 'conflict')
          .map(({ code, message, messageI18n }) => (
            <Callout key={message} tone="warning">
              {say(messageI18n)}
              {typing && ASK_FOR_FACTS.includes(code) && (
                <div className="mt-2">
                  <TypeInFacts {...typing} />
                </div>
              )}
            </Callout>
          ))}
        <RunOutcome run={run} failedStep={failedStep} />
        {!gatesPassed && <RunGates gates={run.gates} />}
        {triage?.amended && <Callout tone="warning">{tRoot('correction.amended')}</Callout>}
        {awaited > 0 && (
          <Callout tone="unknown">
            <Link href={`/runs/${run.id}?tab=units`} className="hover:underline">
              {tRoot('units.awaited', { count: awaited })}
            </Link>
          </Callout>
        )}
        {triage?.earlierRunId && (
          <Callout>
            {tWatch('earlier')}{' '}
            <Link href={`/runs/${triage.earlierRunId}`} className="text-accent hover:underline">
              {tWatch('openEarlier')}
            </Link>
          </Callout>
        )}
        {triage && <MatchCard runId={run.id} triage={triage} editable={editable} />}
        {open.map((question) => {
          const own = question.runId === run.id
          const topic = own ? question.form.topic : null
          return (
            <RunQuestions key={question.id} hosts={own ? hosts : []} searches={own ? searches : null}>
              {topic === 'report' && triage && !run.test && (
                <Callout>
                  {tRoot(noticeId ? 'editions.wordedOnNotice' : 'editions.wordedThere')}{' '}
                  <Link
                    href={noticeId ? `/notices/${noticeId}#report` : `/runs/${run.id}?tab=report`}
                    className="text-accent underline"
                  >
                    {tRoot('editions.goThere')}
                  </Link>
                </Callout>
              )}
              <QuestionCard
                question={
                  topic === 'report' && triage
                    ? withCurrentSummary(
                        run.test ? question : withoutWording(question),
                        triage,
                        run,
                        timeZone,
                      )
                    : question
                }
                guidance={(topic && topic !== 'report' && guidance?.[topic]) || []}
                decisive={
                  own &&
                  decisive.includes(question.nodeId) &&
                  (run.verdict?.decisive.includes(question.nodeId) ?? false)
                }
                mayAnswer={mayAnswer(actor, question.assignee, run.test)}
                note={topic === 'asset' && !triage?.comparison ? t('noInventory') : null}
              />
            </RunQuestions>
          )
        })}
        <RunQuestions hosts={hosts} searches={searches}>
          <SettledQuestions
            questions={settled}
            correctable={correctable.map(({ id }) => id)}
            attachments={attachments}
          />
        </RunQuestions>
        {gatesPassed && <RunGates gates={run.gates} />}
      </div>
      {triage && (
        <div className="min-w-0 space-y-4">
          <VerdictCard triage={triage} final={run.status === 'succeeded' && open.length + awaited === 0} />
          <ModelSummaryCard triage={triage} />
          <IntelligenceCard triage={triage}>
            {typing && <IntelligenceControls {...typing} />}
          </IntelligenceCard>
          <NoticeCard notice={triage.notice} editable={editable} />
        </div>
      )}
    </div>
  )
}
