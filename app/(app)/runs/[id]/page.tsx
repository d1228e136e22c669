import type { Metadata } from 'next'
import { getLocale, getTimeZone, getTranslations } from 'next-intl/server'
import { cache, type ReactNode } from 'react'
import { type ItemProps, orNotFound } from '@/app/_shared/page'
import { textParam } from '@/app/_shared/search-params'
import { requireActor } from '@/app/_shared/session'
import { RunEditions } from '@/components/report/edition/run-editions'
import { MemoryCard } from '@/components/report/memory-card'
import { ReportTab } from '@/components/report/report-tab'
import { QuestionsTab } from '@/components/report/run/questions-tab'
import { HostsTab } from '@/components/triage/hosts/hosts-tab'
import { ThreadsOfRun } from '@/components/triage/inbox/threads-of-run'
import { NoticeLink } from '@/components/triage/notice/notice-link'
import { type RunActions, RunActionsProvider } from '@/components/triage/run/run-actions'
import { RunHeader } from '@/components/triage/run/run-header'
import { UnitBoard } from '@/components/triage/units/unit-board'
import type { UnitActions } from '@/components/triage/units/unit-controls'
import { UnitPage } from '@/components/triage/units/unit-page'
import { WatchFlags } from '@/components/triage/watch/watch-flags'
import { PageFrame } from '@/components/ui/shell/page-frame'
import { Tabs } from '@/components/ui/tabs'
import { LiveUpdates } from '@/components/workflow/run/live-updates'
import { WorkflowTab } from '@/components/workflow/run/workflow-tab'
import { isLanguage } from '@/lib/base/language'
import { instantOf } from '@/lib/base/time'
import { definitionFor } from '@/lib/engine/library/fixed-input'
import { definitionAt } from '@/lib/engine/library/workflows'
import { type AttachmentLink, listAttachments } from '@/lib/engine/questions/attachments'
import { runFor } from '@/lib/engine/runs/read/veil'
import { hasRole } from '@/lib/platform/accounts/roles'
import { listEditions } from '@/lib/report/editions/list'
import { viewReport } from '@/lib/report/files/view'
import { getRun, type Run } from '@/lib/report/runs/get-run'
import { loadGuidance } from '@/lib/triage/cases/guidance'
import { findCase } from '@/lib/triage/cases/load-case'
import { viewSearches } from '@/lib/triage/cases/search-view'
import { titleOfRun } from '@/lib/triage/inbox/asked'
import { listUndelivered } from '@/lib/triage/inbox/matter'
import { noticeOfRun } from '@/lib/triage/notices/notices'
import { vulnerabilityName } from '@/lib/triage/rules/wording/name'
import { FLAGGED } from '@/lib/triage/runs/run-warnings'
import { listUnits } from '@/lib/triage/units/units'
import { listFlags } from '@/lib/triage/watch/flags'
import { titleOf } from '@/lib/workflow/translations'
import { prepareEditionAction } from '../../reports/actions'
import { dismissFlagAction, startFromFlagAction } from '../../watch-actions'
import { WithNodeTypes } from '../../with-node-types'
import * as actions from './actions'
import * as unitActions from './unit-actions'

const WATCH_ACTIONS = { start: startFromFlagAction, dismiss: dismissFlagAction }

const TABS = ['questions', 'hosts', 'units', 'report', 'workflow'] as const

const load = cache(async (id: string) => {
  const actor = await requireActor(`/runs/${id}`)
  const stored = await orNotFound(getRun(id))
  const found = await runFor(actor, stored)
  // The page shows a flag itself, with its buttons.
  const run = { ...found, warnings: found.warnings?.filter(({ code }) => code !== FLAGGED) }
  const [triage, definition] = await Promise.all([findCase(id), definitionAt(run.workflowId, run.revision)])
  const name = triage ? vulnerabilityName(triage) : await titleOfRun(id, { inside: true })
  return {
    actor,
    run,
    lang: stored.input.lang,
    triage,
    definition: definitionFor(actor, definition),
    title: name[await getLocale()],
  }
})

export async function generateMetadata({ params }: ItemProps): Promise<Metadata> {
  return { title: (await load((await params).id)).title }
}

export default async function RunPage({ params, searchParams }: ItemProps): Promise<ReactNode> {
  const [{ id }, query, t] = await Promise.all([params, searchParams, getTranslations('run')])
  const { actor, run, lang, triage, definition, title } = await load(id)
  const tabs = TABS.filter((name) => triage || name === 'questions' || name === 'workflow')
  const tab = tabs.find((name) => name === query.tab) ?? 'questions'
  const editable = hasRole(actor, 'analyst') && !run.finishedAt
  const amendable = editable || (hasRole(actor, 'analyst') && run.status === 'succeeded')
  const unit = tab === 'units' ? triage?.units?.find((each) => each.id === query.unit) : undefined
  const open = run.questions.filter(({ state }) => state === 'open')
  const mayRetry = hasRole(actor, 'analyst') && run.status === 'failed' && !run.parentId
  const counts: Partial<Record<typeof tab, number>> = {
    questions: open.filter(({ unitId }) => !unitId).length,
    units: triage?.units?.length,
    hosts: triage?.hosts.length,
  }
  const deadline = triage?.notice.deadline
  const language = [textParam(query.lang), lang].find(isLanguage) ?? 'zh'
  const failedNode = definition.nodes.find((node) => node.id === run.error?.nodeId)
  const notice = await noticeOfRun(triage?.earlierRunId ?? id)
  const controls = {
    stopWaiting: actions.stopWaitingAction.bind(null, id),
    cancel: actions.cancelAction.bind(null, id),
  }
  return (
    <PageFrame>
      <RunHeader
        run={run}
        title={title}
        deadline={deadline ? instantOf(deadline, await getTimeZone()) : null}
        controls={editable ? controls : null}
        retry={mayRetry ? actions.retryAction.bind(null, id) : null}
      />
      <NoticeLink notice={notice} />
      {triage && (
        <WatchFlags
          flags={await listFlags({ runId: id })}
          actions={hasRole(actor, 'analyst') ? WATCH_ACTIONS : null}
        />
      )}
      {(tab === 'questions' || tab === 'hosts') && (
        <MemoryCard actor={actor} subjects={[{ runId: id, triage }]} of={`/runs/${id}`} />
      )}
      <LiveUpdates runId={id} status={run.status} version={run.version} asking={open.length > 0} />
      <Tabs
        label={t('sections')}
        tabs={tabs.map((name) => ({
          href: name === 'questions' ? `/runs/${id}` : `/runs/${id}?tab=${name}`,
          label: t(`tabs.${name === 'questions' && !triage ? 'overview' : name}`),
          current: name === tab,
          count: counts[name],
        }))}
      />
      <RunActionsProvider actions={actionsFor(id, unit?.id)}>
        {tab === 'questions' && (
          <ThreadsOfRun actor={actor} run={run} unitId={null}>
            <QuestionsTab
              actor={actor}
              run={run}
              triage={triage}
              guidance={triage && (await loadGuidance(triage))}
              searches={triage && (await viewSearches({ runId: id, unitId: null }, triage))}
              attachments={await attachmentsOf(run)}
              noticeId={notice?.id ?? null}
              failedStep={failedNode ? titleOf(failedNode, failedNode.id)[await getLocale()] : null}
            />
          </ThreadsOfRun>
        )}
        {tab === 'hosts' && triage && <HostsTab triage={triage} editable={amendable} />}
        {tab === 'units' && triage && !unit && (
          <UnitBoard
            runId={id}
            triage={triage}
            listed={await listUnits()}
            undelivered={await listUndelivered(id)}
            maySend={amendable}
          />
        )}
        {triage && unit && (
          <ThreadsOfRun actor={actor} run={run} unitId={unit.id}>
            <UnitPage
              key={unit.id}
              run={run}
              triage={triage}
              unit={unit}
              attachments={await listAttachments(id)}
              actions={amendable ? actionsOnUnit(id, unit.id) : null}
            />
          </ThreadsOfRun>
        )}
        {tab === 'report' && triage && (
          <ReportTab runId={id} report={await viewReport(id, triage, language)}>
            <RunEditions
              editions={(await listEditions({ runId: id })).items}
              prepare={hasRole(actor, 'analyst') && !triage.test ? prepareEditionAction.bind(null, id) : null}
            />
          </ReportTab>
        )}
        {tab === 'workflow' && (
          <WithNodeTypes>
            <WorkflowTab run={run} definition={definition} first={textParam(query.step)} />
          </WithNodeTypes>
        )}
      </RunActionsProvider>
    </PageFrame>
  )
}

/** A child run's question keeps its files with that run. */
async function attachmentsOf({ id, questions }: Run): Promise<AttachmentLink[]> {
  const withFiles = questions.filter(({ form }) => form.fields.some(({ type }) => type === 'file'))
  const runIds = new Set([id, ...withFiles.map(({ runId }) => runId)])
  return (await Promise.all([...runIds].map((runId) => listAttachments(runId)))).flat()
}

function actionsOnUnit(runId: string, unitId: string): UnitActions {
  return {
    setDue: unitActions.setUnitDueAction.bind(null, runId, unitId),
    remove: unitActions.removeUnitAction.bind(null, runId, unitId),
  }
}

function actionsFor(runId: string, unitId?: string): RunActions {
  return {
    runId,
    drafts: unitId ? `run.${runId}.${unitId}` : `run.${runId}`,
    answer: actions.answerAction,
    correct: actions.correctAction,
    readHosts: actions.readHostsAction,
    setHosts: unitId
      ? unitActions.setUnitHostsAction.bind(null, runId, unitId)
      : actions.setHostsAction.bind(null, runId),
    addHosts: actions.addHostsAction.bind(null, runId, unitId ?? null),
    compare: actions.compareAction.bind(null, runId),
    decide: actions.decideAction.bind(null, runId),
    setNotice: actions.setNoticeAction.bind(null, runId),
    setFacts: actions.setFactsAction.bind(null, runId),
    lookUp: actions.lookUpAction.bind(null, runId),
  }
}
