import type { Operation } from '../_shared/operation'
import { ASSISTANT, PLANS } from './assistant'
import { EDITIONS } from './editions'
import { EVIDENCE } from './evidence'
import { FORMS } from './forms'
import { INBOX } from './inbox'
import { INTELLIGENCE, INVENTORIES } from './inventories'
import { LOGS } from './logs'
import { MCP } from './mcp'
import { MEMORY } from './memory'
import { MODELS } from './models'
import { NOTICE_UNITS } from './notice-units'
import { NOTICES } from './notices'
import { REGISTER } from './register'
import { RULES_AND_SKILLS } from './rules-and-skills'
import { RUNS } from './runs'
import { SEARCHES } from './searches'
import { AUDIT, SECRETS, SERVER } from './server'
import { TABLES } from './tables'
import { TRIAGE } from './triage'
import { TRIGGERS } from './triggers'
import { UNITS } from './units'
import { EDITING, TRIALS, WORKFLOWS } from './workflows'

/** By subject, and then by operation id, which a generated client takes as its method's name. */
export const OPERATIONS_BY_TAG = {
  Runs: RUNS,
  Triage: TRIAGE,
  Evidence: EVIDENCE,
  Searches: SEARCHES,
  Logs: LOGS,
  Units: UNITS,
  Inbox: INBOX,
  'Sign-off': EDITIONS,
  Notices: NOTICES,
  'A notice’s units': NOTICE_UNITS,
  Register: REGISTER,
  Memory: MEMORY,
  'Regulators’ tables': TABLES,
  Forms: FORMS,
  Workflows: WORKFLOWS,
  Editing: EDITING,
  Trials: TRIALS,
  Plans: PLANS,
  Assistant: ASSISTANT,
  Triggers: TRIGGERS,
  Intelligence: INTELLIGENCE,
  Inventories: INVENTORIES,
  'Rules and skills': RULES_AND_SKILLS,
  MCP,
  Models: MODELS,
  Secrets: SECRETS,
  Audit: AUDIT,
  Server: SERVER,
}

export const OPERATIONS = Object.values(OPERATIONS_BY_TAG).flatMap((byId) => Object.values<Operation>(byId))
