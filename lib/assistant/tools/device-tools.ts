import { audit } from '@/lib/platform/db/audit'
import { db } from '@/lib/platform/db/client'
import { listConnectedTools } from '@/lib/triage/devices/access'
import { DEVICE_TOOLS, type DeviceTool } from '@/lib/triage/devices/tools'
import { type AgentTool, defineAgentTool } from './agent-tool'

const ROWS_SHOWN = 25

function asAgentTool({ name, description, args, run }: DeviceTool): AgentTool {
  return defineAgentTool({
    ...{ name, args, description: description.en },
    ...{ role: 'analyst', readOnly: true, openWorld: true },
    async run(given, context) {
      await audit(db(), context.actor, 'tool.called', name)
      const result = await run(args.parse(given), context)
      const devices = result.devices.map(({ rows, ...answer }) => ({
        ...answer,
        rows: rows.slice(0, ROWS_SHOWN),
        rowsNotShown: answer.total - Math.min(rows.length, ROWS_SHOWN),
      }))
      return { ...result, devices }
    },
  })
}

/** Only those that some connected tool can answer, since each costs tokens in every turn. */
export async function deviceTools(): Promise<AgentTool[]> {
  const types = (await listConnectedTools()).map(({ connection }) => connection.type)
  return DEVICE_TOOLS.filter(({ isOfferedBy }) => types.some(isOfferedBy)).map(asAgentTool)
}
