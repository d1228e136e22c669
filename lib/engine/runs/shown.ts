import type { Actor } from '@/lib/platform/accounts/roles'
import { reworded } from '@/lib/workflow/scheduler/step'
import type { Run, RunQuestion } from './get-run'
import type { StepDetail } from './get-step'
import { type Veil, veilFor } from './veil'

/** The run as `actor` may read it. Every route, page and tool that shows a run's data goes through here. */
export async function runFor(actor: Actor, run: Run): Promise<Run> {
  return veiledRun(await veilFor(actor, run.id), run)
}

export function veiledRun(veil: Veil, run: Run): Run {
  return {
    ...run,
    input: veil.data(run.input),
    output: run.output && veil.data(run.output),
    error: run.error && reworded(run.error, veil.phrase),
    questions: run.questions.map((question) => veiledQuestion(veil, question)),
    gates: run.gates.map((gate) => ({ ...gate, failures: gate.failures.map(veil.phrase) })),
  }
}

export function veiledStep(veil: Veil, step: StepDetail): StepDetail {
  return {
    ...step,
    input: step.input && veil.data(step.input),
    output: step.output && veil.data(step.output),
    error: step.error && reworded(step.error, veil.phrase),
    log: step.log && veil.text(step.log),
    failedTries: step.failedTries.map((failed) => ({
      ...failed,
      error: reworded(failed.error, veil.phrase),
      log: failed.log && veil.text(failed.log),
    })),
  }
}

/** What a person typed is theirs to show. What they chose is one of the options, which a template may have made. */
function veiledQuestion(veil: Veil, question: RunQuestion): RunQuestion {
  const { form, values } = question
  const fields = form.fields.map((field) => ({
    ...field,
    label: veil.phrase(field.label),
    hint: field.hint && veil.phrase(field.hint),
    suggestion: field.suggestion && veil.text(field.suggestion),
    options: field.options.map(({ value, label }) => ({
      value: veil.text(value),
      label: veil.phrase(label),
    })),
  }))
  const offered = form.fields.flatMap(({ key, type, suggestion }) => {
    const value = values?.[key]
    return typeof value === 'string' && (type === 'choice' || suggestion) ? [[key, veil.text(value)]] : []
  })
  return {
    ...question,
    form: { ...form, prompt: veil.phrase(form.prompt), fields },
    values: values && { ...values, ...Object.fromEntries(offered) },
  }
}
