import type { Role } from '@/lib/platform/accounts/roles'

/**
 * The least role that may call each server action, by its file under app/ and its name.
 * `anyone` is for one that needs no account, and so must guard itself.
 */
export const ACTION_ACCESS: Record<string, Partial<Record<Role | 'anyone', string[]>>> = {
  '(entry)/actions.ts': { anyone: ['signInAction', 'setUpAction'] },
  '(app)/actions.ts': {
    anyone: ['signOutAction'],
    analyst: ['startTriageAction', 'readPastedAction', 'startNoticeAction'],
  },
  '(app)/watch-actions.ts': { analyst: ['startFromFlagAction', 'dismissFlagAction'] },
  '(app)/inventories/actions.ts': { analyst: ['deleteInventoryAction'] },
  '(app)/notices/[id]/actions.ts': {
    analyst: ['startFlawAction', 'answerFlawsAction', 'correctNoticeAction'],
  },
  '(app)/runs/[id]/actions.ts': {
    analyst: [
      'answerAction',
      'correctAction',
      'stopWaitingAction',
      'cancelAction',
      'retryAction',
      'setNoticeAction',
      'setFactsAction',
      'lookUpAction',
      'setHostsAction',
      'compareAction',
      'decideAction',
      'readHostsAction',
      'addHostsAction',
    ],
  },
  '(app)/settings/detection/actions.ts': {
    admin: ['saveToolAction', 'removeToolAction', 'testToolAction', 'syncToolAction'],
  },
  '(app)/settings/actions.ts': {
    viewer: ['changePasswordAction', 'createTokenAction', 'revokeTokenAction'],
    admin: [
      'setLetterheadAction',
      'createUserAction',
      'setRoleAction',
      'resetPasswordAction',
      'renameUserAction',
      'setActiveAction',
      'saveGroupAction',
      'deleteGroupAction',
      'setSelfApprovalAction',
      'setDueDaysAction',
      'setRetentionAction',
      'setNetworkAction',
      'setPythonAction',
      'checkPythonAction',
      'forgetResultsAction',
    ],
  },
  '(app)/settings/intelligence/actions.ts': {
    analyst: ['listImportsAction'],
    admin: ['setSourceAction', 'testSourceAction'],
  },
  '(app)/settings/notifications/actions.ts': {
    admin: [
      'saveChannelAction',
      'testChannelAction',
      'deleteChannelAction',
      'setTimingAction',
      'retryAllAction',
    ],
  },
  '(app)/settings/mcp/actions.ts': {
    admin: ['saveMcpServerAction', 'testMcpServerAction', 'deleteMcpServerAction'],
  },
  '(app)/settings/rules/actions.ts': { admin: ['saveRulesAction', 'restoreRulesAction'] },
  '(app)/settings/skills/actions.ts': { admin: ['saveSkillAction', 'deleteSkillAction'] },
  '(app)/settings/secrets/actions.ts': { admin: ['setSecretAction', 'deleteSecretAction'] },
  '(app)/workflows/from-procedure/actions.ts': { analyst: ['planAction'], editor: ['draftFromPlanAction'] },
  '(app)/settings/models/actions.ts': {
    admin: [
      'saveModelAction',
      'deleteModelAction',
      'chooseModelsAction',
      'refreshCatalogAction',
      'testModelAction',
      'askWindowAction',
      'findEntryAction',
    ],
  },
  '(app)/reports/actions.ts': {
    analyst: [
      'prepareEditionAction',
      'writeEditionAction',
      'submitEditionAction',
      'decideEditionAction',
      'issueEditionAction',
      'discardEditionAction',
      'prepareNoticeEditionAction',
      'writeFirstEditionAction',
      'removeSealedCopyAction',
    ],
    admin: ['approveOwnEditionAction'],
  },
  '(app)/runs/[id]/unit-actions.ts': {
    analyst: ['setUnitDueAction', 'setUnitHostsAction', 'removeUnitAction'],
  },
  '(app)/settings/units/actions.ts': { analyst: ['addUnitsAction', 'updateUnitAction', 'deleteUnitAction'] },
  '(app)/tools/actions.ts': { editor: ['tryToolAction'] },
  '(app)/workflows/actions.ts': {
    analyst: ['runAction'],
    editor: ['createAction', 'duplicateAction', 'setArchivedAction', 'restoreAction'],
  },
  '(app)/workflows/[id]/actions.ts': {
    analyst: ['cancelTestAction', 'answerTestAction'],
    editor: [
      'editAction',
      'readSetupAction',
      'checkTriggersAction',
      'publishAction',
      'startTestAction',
      'tryNodeAction',
    ],
  },
  '(app)/workflows/[id]/triggers/actions.ts': {
    editor: ['createTriggerAction', 'changeTriggerAction', 'replaceTriggerKeyAction', 'deleteTriggerAction'],
  },
}

/** The pages that need no account. Every other must send a stranger to sign in. */
export const OPEN_PAGES = ['(entry)/sign-in/page.tsx', '(entry)/setup/page.tsx', 'answer/[token]/page.tsx']

/** The routes that need no account. Each other's least role is the `access` of its declaration. */
export const OPEN_ROUTES = [
  'GET /api/health',
  'GET /api/v1/openapi.json',
  'POST /api/v1/hooks/{id}',
  'POST /api/v1/answer/{token}',
  'POST /api/v1/answer/{token}/attachments',
  'POST /api/v1/answer/{token}/flaws',
  'POST /api/v1/answer/{token}/hosts',
  'POST /api/v1/answer/{token}/logs',
]
