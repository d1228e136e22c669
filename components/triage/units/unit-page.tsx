import { ArrowLeft } from 'lucide-react'
import { getLocale, getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { Conflicts, VerdictCard } from '@/components/triage/case/verdict-card'
import { HostTable } from '@/components/triage/hosts/host-table'
import { RunQuestions } from '@/components/triage/run/triage-questions'
import { Link } from '@/components/ui/link'
import { QuestionCard } from '@/components/workflow/question/question-card'
import { SettledQuestions } from '@/components/workflow/question/settled-questions'
import type { AttachmentLink } from '@/lib/engine/questions/attachments'
import type { Run } from '@/lib/report/runs/get-run'
import { loadGuidance } from '@/lib/triage/cases/guidance'
import { hostRows } from '@/lib/triage/cases/host-view'
import type { StoredCase, StoredUnit } from '@/lib/triage/cases/load-case'
import { viewSearches } from '@/lib/triage/cases/search-view'
import { unitPart } from '@/lib/triage/rules/units'
import { boardRow } from '@/lib/triage/units/board'
import { ReplyBadge, UnitDue } from './unit-badges'
import { type UnitActions, UnitControls } from './unit-controls'

interface Props {
  run: Run
  triage: StoredCase
  unit: StoredUnit
  attachments: AttachmentLink[]
  /** `null` for someone who may change nothing. */
  actions: UnitActions | null
}

/** One unit's questions, verdict and hosts. The run's `setHosts` must be bound to this unit. */
export async function UnitPage({ run, triage, unit, attachments, actions }: Props): Promise<ReactNode> {
  const [t, language] = await Promise.all([getTranslations('units'), getLocale()])
  const [part, row] = [unitPart(triage, unit), boardRow(triage, unit)]
  const [guidance, hosts] = await Promise.all([loadGuidance(part), hostRows(part, language)])
  const view = await viewSearches({ runId: run.id, unitId: unit.id }, part)
  const questions = run.questions.filter(({ runId, unitId }) => runId === run.id && unitId === unit.id)
  const settled = questions.filter(({ state }) => state !== 'open')
  return (
    <div className="space-y-4">
      <Link
        href={`/runs/${run.id}?tab=units`}
        className="inline-flex items-center gap-1 text-accent hover:underline"
      >
        <ArrowLeft className="size-3.5" />
        {t('back')}
      </Link>
      <div className="flex flex-wrap items-center gap-2">
        <h2 className="font-semibold text-lg">{unit.name}</h2>
        <ReplyBadge row={row} />
        {row.dueAt && (
          <span className="text-muted">
            {t('due')} <UnitDue row={row} />
          </span>
        )}
        <UnitControls formPath={`/runs/${run.id}/units/${unit.id}/form`} actions={actions} />
      </div>
      <div className="grid items-start gap-5 lg:grid-cols-[minmax(0,1fr)_23rem]">
        <div className="min-w-0 space-y-4">
          <Conflicts runId={run.id} triage={part} />
          <RunQuestions hosts={unit.hosts} searches={{ view, access: actions ? 'analyst' : 'viewer' }}>
            {questions
              .filter(({ state }) => state === 'open')
              .map((question) => {
                const { topic } = question.form
                return (
                  <QuestionCard
                    key={question.id}
                    question={{ ...question, assignee: null }}
                    guidance={topic && topic !== 'report' ? guidance[topic] : []}
                    decisive={row.verdict.decisive.includes(question.nodeId)}
                    mayAnswer={actions !== null}
                  />
                )
              })}
            <SettledQuestions
              questions={settled}
              attachments={attachments}
              correctable={actions ? settled.map(({ id }) => id) : []}
            />
          </RunQuestions>
        </div>
        <VerdictCard triage={part} final={false} title={t('alone')} />
      </div>
      <HostTable rows={hosts} version={unit.hostsVersion} editable={actions !== null}>
        <h2 className="mr-auto font-semibold">{t('hosts')}</h2>
      </HostTable>
    </div>
  )
}
