import type { Command } from 'commander'
import type { Doubt, Plan } from '@/lib/assistant/planner/model'
import { COMMAND_LINE } from '@/lib/platform/accounts/roles'
import { printResult } from '../output'
import { readTextFile } from '../read-file'

const DOUBTS: Record<Doubt['kind'], string> = {
  jump: 'The plan does not jump, skip or repeat',
  stop: 'The plan does not stop here',
  reach: 'The last step is planned in any case',
  unclear: 'It is unclear which steps this condition covers',
}

export function register(program: Command): void {
  program
    .command('plan')
    .description('turn a request or a written procedure into linked tasks')
    .argument('[text...]', 'in English, Chinese or Korean')
    .option('--file <path>', 'read the text from a file')
    .option('--use-model', 'let the model that is set up reword the text and refine the plan')
    // A procedure may open with a bullet, which looks like an option.
    .allowUnknownOption()
    .action(
      async (
        words: string[],
        { file, useModel }: { file?: string; useModel?: boolean },
        command: Command,
      ) => {
        const option = words.find((word) => /^--?[a-z]\S*$/i.test(word))
        if (option) command.error(`unknown option '${option}'`)
        if ((file === undefined) === (words.length === 0)) command.error('give either the text or --file')
        const text = file === undefined ? words.join(' ') : await readTextFile(file)
        const plan = await (useModel ? withModel(text) : byRules(text))
        printResult(plan, describePlan(plan))
      },
    )
}

async function byRules(text: string): Promise<Plan> {
  return (await import('@/lib/assistant/planner/plan')).planText(text)
}

async function withModel(text: string): Promise<Plan> {
  const { planWithModel } = await import('@/lib/assistant/plan/with-model')
  const { withDatabase } = await import('../with-database')
  return withDatabase(() => planWithModel(COMMAND_LINE, text))
}

function describePlan({ tasks, notes, conditions, doubts, model }: Plan & { model?: string | null }): string {
  const lines = tasks.map(({ id, type, text, dependsOn, when = [], stops }) => {
    const arms = when.map(({ condition, holds }) => `  [${condition}: ${holds ? 'yes' : 'no'}]`).join('')
    const after = dependsOn.length > 0 ? `  (after ${dependsOn.join(', ')})` : ''
    return `${id.padEnd(4)}${type.padEnd(10)}${text.replace(/\s+/g, ' ')}${after}${arms}${stops ? '  [stops]' : ''}`
  })
  if (tasks.length === 0) lines.push('No task was found.')
  if (conditions)
    lines.push(
      '',
      'Conditions:',
      ...conditions.map(({ id, text, outcome }) => `${id.padEnd(4)}${outcome ? 'it worked: ' : ''}${text}`),
    )
  if (doubts) lines.push('', 'Check these:', ...doubts.map(({ kind, text }) => `- ${DOUBTS[kind]}: ${text}`))
  if (notes.length > 0) lines.push('', 'Notes:', ...notes.map((note) => `- ${note}`))
  if (model) lines.push('', `Made with the model ${model}.`)
  return lines.join('\n')
}
