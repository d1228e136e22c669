import { textOr } from '@/lib/base/json'
import { verbatim } from '@/lib/base/language'
import { findModelName } from '@/lib/base/model-name'
import { isMadeUp } from '@/lib/base/not-found'
import { codeOf } from '../analysis/node-texts'
import { mapsInputs, secretsOf } from '../analysis/node-values'
import { typeOf, type WorkflowNode } from '../definition'
import { lineAt } from '../template/source-text'
import { findSetting, isCall } from '../vocabulary'
import type { Context } from './context'
import { changeSetting } from './fixes'
import { inputsNotGiven } from './need'
import { type Problem, quoted, warning } from './problem'
import { calledWorkflow, type Setup } from './setup'

/** Tools, models, secrets and other workflows differ between installations, so a missing one is never an error in the workflow. */
export function checkInstalled(context: Context): Problem[] {
  const { definition, setup } = context
  if (!setup) return []
  const tools = new Set(setup.tools.map(({ name }) => name))
  return definition.nodes.flatMap((node) => [
    ...checkTools(node, tools, context),
    ...checkModel(node, setup.models, context),
    ...checkCall(node, setup),
    ...checkPassed(node, setup),
    ...checkSecrets(node, setup),
  ])
}

function checkTools(node: WorkflowNode, tools: Set<string>, context: Context): Problem[] {
  const absent = (name: string, details: Parameters<typeof warning>[3]): Problem =>
    warning(
      'tool-not-set-up',
      node.id,
      {
        en: `“${node.id}” calls the tool “${name}”, which is not set up here.`,
        zh: `“${node.id}”调用的工具“${name}”尚未配置。`,
      },
      details,
    )
  const name = typeOf(node) === 'tool' ? textOr(node.tool_name, '') : ''
  if (name.trim() && !tools.has(name)) {
    return [
      absent(name, { field: 'tool_name', fix: changeSetting(node, 'tool_name', context.meant(name, tools)) }),
    ]
  }
  const called = codeOf(node)?.tools.filter((call) => !tools.has(call.name)) ?? []
  if (called.length === 0) return []
  const once = new Map(called.toReversed().map((call) => [call.name, call.offset]))
  return [...once].map(([tool, offset]) =>
    absent(tool, { field: 'code', line: lineAt(node.code as string, offset) }),
  )
}

function checkModel(node: WorkflowNode, models: string[], context: Context): Problem[] {
  const { id } = node
  const [namesModel, code] = [findSetting(node, 'model') !== undefined, codeOf(node)]
  // A `logic` node without code has a model write it.
  if (!namesModel && !code?.asksModel && !(typeOf(node) === 'logic' && !code)) return []
  const model = namesModel ? textOr(node.model, '') : ''
  if (!model) {
    const message = {
      en: `“${id}” needs a model, and none is set up here.`,
      zh: `“${id}”需要模型，但尚未配置任何模型。`,
    }
    return models.length > 0 ? [] : [warning('model-not-set-up', id, message)]
  }
  if (findModelName(models, model)) return []
  const message = {
    en: `“${id}” uses the model “${model}”, which is not set up here.`,
    zh: `“${id}”使用的模型“${model}”尚未配置。`,
  }
  const instead = context.meant(model, models) ?? (models.length === 1 ? (models[0] as string) : null)
  return [
    warning('model-not-set-up', id, message, { field: 'model', fix: changeSetting(node, 'model', instead) }),
  ]
}

function checkCall(node: WorkflowNode, setup: Setup): Problem[] {
  const wanted = isCall(node) ? textOr(node.workflow_id, '') : ''
  const found = calledWorkflow(setup, wanted)
  if (!setup.workflows || !wanted.trim() || found?.published) return []
  const name = found?.name ?? (isMadeUp(wanted) ? null : verbatim(wanted))
  const message = {
    en: `“${node.id}” runs ${name ? `the workflow “${name.en}”, which` : 'a workflow that'} ${found ? 'has not been published' : 'is not among the published workflows here'}.`,
    zh: `“${node.id}”调用的工作流${name ? `“${name.zh}”` : ''}${found ? '尚未发布' : '不在已发布的工作流之中'}。`,
  }
  return [warning('workflow-not-set-up', node.id, message, { field: 'workflow_id' })]
}

function checkPassed(node: WorkflowNode, setup: Setup): Problem[] {
  const missing = mapsInputs(node) ? inputsNotGiven(node, setup) : []
  if (missing.length === 0) return []
  const names = quoted(missing)
  const message = {
    en: `The workflow that “${node.id}” runs needs ${names.en}, which the values to pass leave out.`,
    zh: `“${node.id}”调用的工作流需要${names.zh}，但传递的值中没有。`,
  }
  return [warning('value-dropped', node.id, message, { field: 'inputs_mapping' })]
}

function checkSecrets(node: WorkflowNode, { secrets }: Setup): Problem[] {
  const absent = secrets ? secretsOf(node).filter(({ name }) => !secrets.includes(name)) : []
  if (absent.length === 0) return []
  return [...new Map(absent.map(({ name, field }) => [name, field]))].map(([name, field]) => {
    const message = {
      en: `“${node.id}” uses the secret “${name}”, which is not set up here.`,
      zh: `“${node.id}”使用的密钥“${name}”尚未配置。`,
    }
    return warning('secret-not-set-up', node.id, message, { field })
  })
}
