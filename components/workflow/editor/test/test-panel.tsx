import { Download, ExternalLink, LoaderCircle } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Button, buttonStyle } from '@/components/ui/button'
import { Callout, FailureNote } from '@/components/ui/callout'
import { JsonView } from '@/components/ui/json-view'
import type { Outcome } from '@/components/ui/outcome'
import { useAction } from '@/components/ui/use-action'
import { InputForm } from '@/components/workflow/library/input-form'
import { AnswerContext } from '@/components/workflow/question/answer-actions'
import { QuestionCard } from '@/components/workflow/question/question-card'
import { StatusBadge } from '@/components/workflow/run/badges'
import { usePhrase } from '@/i18n/use-phrase'
import type { Run } from '@/lib/report/runs/get-run'
import { useEditor } from '../editor-context'
import { ProblemList } from '../problem-list'
import type { TestRun } from './use-test-run'

export function TestPanel({ test: { run, watch } }: { test: TestRun }): ReactNode {
  const t = useTranslations('test')
  const { definition, workflowId, problems, actions, whenSaved } = useEditor()
  const errors = problems.filter(({ severity }) => severity === 'error')
  return (
    <div className="space-y-4 overflow-y-auto p-4">
      {run && <Progress run={run} watch={watch} />}
      {!run && errors.length > 0 && (
        <>
          <Callout tone="danger">{t('blocked')}</Callout>
          <div className="rounded-md border">
            <ProblemList problems={errors} onReveal={() => {}} />
          </div>
        </>
      )}
      {!run && errors.length === 0 && (
        <>
          <p className="text-muted">{t('about')}</p>
          <InputForm
            inputs={definition.inputs ?? []}
            name={`test.${workflowId}`}
            again
            submit={t('start')}
            action={async (input) => {
              const started = await whenSaved((revision) => actions.startTest(revision, input))
              if (started.ok) await watch(started.value)
              return started
            }}
          />
        </>
      )}
    </div>
  )
}

function Progress({ run, watch }: TestRun & { run: Run }): ReactNode {
  const t = useTranslations()
  const say = usePhrase()
  const { actions, store, testBadges } = useEditor()
  const leaving = useAction()
  const open = run.questions.filter(({ state }) => state === 'open')

  async function answer(questionId: string, values: unknown): Promise<Outcome> {
    const outcome = await actions.answer(questionId, values)
    await watch(run.id)
    return outcome
  }

  const leave = (): void =>
    run.finishedAt
      ? void watch(null)
      : leaving.run(
          () => actions.cancelTest(run.id),
          () => watch(null),
        )
  return (
    <>
      <div className="flex flex-wrap items-center gap-1.5">
        <StatusBadge status={run.status} />
        {testBadges(run)}
      </div>
      <div className="flex flex-wrap gap-1.5">
        <Button size="small" busy={leaving.pending} onClick={leave}>
          {t(run.finishedAt ? 'test.again' : 'test.stop')}
        </Button>
        <a
          href={`/runs/${run.id}`}
          target="_blank"
          className={buttonStyle({ size: 'small', variant: 'ghost' })}
          rel="noopener"
        >
          <ExternalLink />
          {t('test.open')}
        </a>
      </div>
      <FailureNote failure={leaving.failure} />
      {run.revision !== store.getState().stored.revision && (
        <Callout>{t('test.outdated', { revision: run.revision })}</Callout>
      )}
      {run.error && <Callout tone="danger">{say(run.error.messageI18n)}</Callout>}
      {!run.finishedAt && open.length === 0 && (
        <p role="status" className="flex items-center gap-2 text-muted">
          <LoaderCircle className="size-4 animate-spin" />
          {t('run.working')}
        </p>
      )}
      <AnswerContext value={{ runId: run.id, answer }}>
        {open.map((question) => (
          <QuestionCard key={question.id} question={question} guidance={[]} decisive={false} mayAnswer />
        ))}
      </AnswerContext>
      {run.reports
        .map((report) => report.current ?? report)
        .map(({ id, fileName, url }) => (
          <a key={id} href={url} className="flex items-center gap-1.5 break-all text-accent hover:underline">
            <Download className="size-4 shrink-0" />
            {fileName}
          </a>
        ))}
      {run.output && <JsonView label={t('run.output')} value={run.output} />}
    </>
  )
}
