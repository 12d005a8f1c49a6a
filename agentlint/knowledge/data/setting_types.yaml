# The keys of Claude Code's settings, by type. One wrong value makes the client drop the whole file.
# From the `Settings` type of @anthropic-ai/claude-agent-sdk 0.3.358; `lenient` follows that package's validator.
#
# Lists are words separated by spaces. In a path, `*` is any key of a map and `[]` any entry of a list. `strings` is a
# list of strings, and `count` a whole number above zero. Hooks are checked apart.
types:
  string: >-
    $schema advisorModel agent allowedChannelPlugins[].marketplace allowedChannelPlugins[].plugin apiKeyHelper
    attribution.commit attribution.pr attributionProject attributionProjectPolicy.default autoMemoryDirectory
    awsAuthRefresh awsCredentialExport claudeMd customHeadersHelper desktopMcpServersListScope downloadsMirrorUrl
    fileSuggestion.command forceLoginGatewayUrl forceLoginOrgUUID[] gcpAuthRefresh language minimumVersion model
    modelOverrides.* otelHeadersHelper outputStyle permissions.allow[] permissions.ask[] permissions.deny[]
    plansDirectory pluginTrustMessage prUrlTemplate processWrapper proxyAuthHelper remote.defaultEnvironmentId
    requiredMaximumVersion requiredMinimumVersion sandbox.bwrapPath sandbox.credentials.awsPairs[].accessKeyIdVar
    sandbox.credentials.awsPairs[].secretAccessKeyVar sandbox.credentials.awsPairs[].sessionTokenVar
    sandbox.credentials.envVars[].extract sandbox.credentials.envVars[].name sandbox.credentials.files[].extract
    sandbox.credentials.files[].path sandbox.network.tlsTerminate.caCertPath sandbox.network.tlsTerminate.caKeyPath
    sandbox.ripgrep.command sandbox.socatPath sshConfigs[].id sshConfigs[].name sshConfigs[].sshHost
    sshConfigs[].sshIdentityFile sshConfigs[].startDirectory statusLine.command theme timeFormat timeZone
    worktree.location
  map: >-
    additionalMarketplaces allowedChannelPlugins[] allowedMarketplaces[] attributionProjectPolicy autoMode
    blockedMarketplaces[] enabledPlugins env extraKnownMarketplaces fileSuggestion managedMcpServers modelOverrides
    modelPicker modelPricing modelSettings permissions pluginConfigs pluginRedirects policyHelper remote sandbox
    sandbox.credentials sandbox.credentials.awsPairs[] sandbox.credentials.envVars[] sandbox.credentials.files[]
    sandbox.credentials.sigv4 sandbox.filesystem sandbox.ignoreViolations sandbox.network sandbox.network.tlsTerminate
    sandbox.ripgrep skillOverrides spellcheck spinnerTipsOverride spinnerVerbs sshConfigs[] statusLine
    strictKnownMarketplaces[] subagentStatusLine vimInsertModeRemaps voice worktree
  boolean: >-
    agentPushNotifEnabled allowAllClaudeAiMcps allowClaudeInChromeWithManagedMcp allowManagedHooksOnly
    allowManagedMcpServersOnly allowManagedPermissionRulesOnly allowNestedModelAccessUnderForceLogin
    alwaysThinkingEnabled attribution.sessionUrl autoCompactEnabled autoContinueAtUsageLimit autoDreamEnabled
    autoMemoryEnabled autoMode.classifyAllShell autoScrollEnabled autoUploadSessions bashEditDiffEnabled channelsEnabled
    disableAgentView disableAllHooks disableArtifact disableBundledSkills disableClaudeAiConnectors
    disableCommandPluginSources disableRemoteControl disableReplyCheck disableSideloadFlags disableSkillShellExecution
    disableWindowsBashCommandSplit disableWorkflows emojiCompletionEnabled enableAllProjectMcpServers enableArtifact
    enableWorkflows enforceAvailableModels fastMode fastModePerSessionOptIn fileCheckpointingEnabled
    forceRemoteSettingsRefresh idleCompaction includeCoAuthoredBy includeGitInstructions inputNeededNotifEnabled
    isolatePeerMachines permissions.blockReadsOutsideWorkingDirectories permissions.blockWritesOutsideWorkingDirectories
    permissions.denyInsteadOfPrompting permissions.webFetchAllowRulesSkipAsk precomputeCompactionEnabled
    prefersReducedMotion promptSuggestionEnabled remoteControlAtStartup respectGitignore respondToBashCommands
    sandbox.allowAppleEvents sandbox.allowManagedExcludedCommandsOnly sandbox.allowNestedUserNamespaces
    sandbox.allowNewRepositories sandbox.allowUnsandboxedCommands sandbox.autoAllowBashIfSandboxed
    sandbox.credentials.allowPlaintextInject sandbox.credentials.files[].maskDuplicates
    sandbox.enableWeakerNestedSandbox sandbox.enableWeakerNetworkIsolation sandbox.enabled sandbox.failIfUnavailable
    sandbox.filesystem.allowManagedReadPathsOnly sandbox.filesystem.disabled sandbox.network.allowAllUnixSockets
    sandbox.network.allowLocalBinding sandbox.network.allowManagedDomainsOnly sandbox.network.strictAllowlist
    sandbox.network.tlsTerminate.onlyWhereNeeded showClearContextOnPlanAccept showMessageTimestamps
    showThinkingSummaries showTurnDuration skipAutoPermissionPrompt skipDangerousModePermissionPrompt
    skipWebFetchPreflight spinnerTipsEnabled statusLine.hideVimModeIndicator switchModelsOnFlag syncClaudeAiPlugins
    syncClaudeAiSkills syntaxHighlightingDisabled terminalProgressBarEnabled terminalTitleFromRename todoFeatureEnabled
    ultracode useAutoModeDuringPlan verbose voice.autoSubmit voice.enabled voiceEnabled wheelScrollAccelerationEnabled
    workflowKeywordTriggerEnabled wslInheritsWindowsSettings
  count: cleanupPeriodDays skillListingMaxDescChars
  number: >-
    autoCompactWindow bashOutputMaxChars desktopSessionCleanupPeriodDays feedbackSurveyRate maxProseWidth
    sandbox.network.allowLocalPorts[] sandbox.network.httpProxyPort sandbox.network.socksProxyPort
    skillListingBudgetFraction sshConfigs[].sshPort statusLine.padding statusLine.refreshInterval taskOutputMaxChars
  boolean or map: attribution
  list: >-
    allowedChannelPlugins allowedMarketplaces allowedMcpServers allowedProviders appendPlugins blockedMarketplaces
    deniedMcpServers footerLinksRegexes gatewayInternalNetworks permissions.allow permissions.ask
    permissions.blockReadsExemptPaths permissions.deny permissions.workingDirectoriesAsGiven
    permissions.workingDirectoriesExclude prependPlugins sandbox.credentials.awsPairs sandbox.credentials.envVars
    sandbox.credentials.files sandbox.filesystem.allow sandbox.filesystem.ask sandbox.filesystem.deny
    sandbox.network.allow sandbox.network.allowLocalPorts sandbox.network.ask sandbox.network.deny sshConfigs
    strictKnownMarketplaces
  strings: >-
    allowedHttpHookUrls autoMode.allow autoMode.environment autoMode.hard_deny autoMode.soft_deny availableModels
    claudeMdExcludes companyAnnouncements deniedModels disabledMcpjsonServers enabledMcpjsonServers fallbackModel
    httpHookAllowedEnvVars permissions.additionalDirectories pluginSuggestionMarketplaces
    sandbox.credentials.envVars[].injectHosts sandbox.credentials.envVars[].maskClaims
    sandbox.credentials.files[].injectHosts sandbox.credentials.files[].maskClaims sandbox.excludedCommands
    sandbox.filesystem.allowRead sandbox.filesystem.allowWrite sandbox.filesystem.denyRead sandbox.filesystem.denyWrite
    sandbox.ignoreViolations.* sandbox.network.allowMachLookup sandbox.network.allowUnixSockets
    sandbox.network.allowedDomains sandbox.network.deniedDomains sandbox.network.tlsTerminate.excludeDomains
    sandbox.network.tlsTerminate.extraCaCertPaths sandbox.network.trustGitOverSsh sandbox.ripgrep.args
    spinnerVerbs.verbs worktree.sparsePaths worktree.symlinkDirectories
  boolean or list: strictPluginOnlyCustomization
  boolean or list or map: enabledPlugins.*
  list or string: forceLoginOrgUUID
  map or string: >-
    sandbox.filesystem.allow[] sandbox.filesystem.ask[] sandbox.filesystem.deny[] sandbox.network.allow[]
    sandbox.network.ask[] sandbox.network.deny[]

choices:
  askUserQuestionTimeout: 60s 5m 10m never
  autoUpdatesChannel: latest stable rc
  availableModelsMatch: prefix exact
  crossSessionInbound: accept hold refuse
  daemonColdStart: transient ask
  defaultShell: bash powershell
  defaultView: chat transcript
  dialogExpiry: 60s 5m 10m never
  disableAutoMode: disable
  disableDeepLinkRegistration: disable
  editorMode: normal vim
  effortLevel: low medium high xhigh
  feedbackDrafts: notify quiet off
  fileSuggestion.type: command
  forceLoginMethod: claudeai console gateway
  keybindingFlavor: classic readline
  lockedEffortLevel: low medium high xhigh
  managedSourcesBehavior: first-wins merge
  maxEffortLevel: low medium high xhigh max
  parentSettingsBehavior: first-wins merge
  permissions.defaultMode: acceptEdits auto bypassPermissions default dontAsk plan manual
  permissions.disableAutoMode: disable
  permissions.disableBypassPermissionsMode: disable
  preferredNotifChannel: auto iterm2 terminal_bell iterm2_with_bell kitty ghostty notifications_disabled
  promptCacheTtl: 5m 1h
  sandbox.credentials.envVars[].decode: jwt
  sandbox.credentials.envVars[].mode: deny mask
  sandbox.credentials.envVars[].onExtractNoMatch: warn deny error
  sandbox.credentials.files[].decode: jwt
  sandbox.credentials.files[].mode: deny mask
  sandbox.credentials.files[].onExtractNoMatch: warn deny error
  sandbox.credentials.preset: standard none
  sandbox.credentials.sigv4.presigned: deny passthrough
  sandbox.credentials.sigv4.sigv4a: deny passthrough
  sandbox.credentials.sigv4.streaming: deny passthrough
  sandbox.limits: all network
  sandbox.network.covers: commands everything
  skillOverrides.*: on name-only user-invocable-only off
  spinnerVerbs.mode: append replace
  statusLine.type: command
  subagentPromptCacheTtl: 5m 1h
  teammateMode: auto tmux iterm2 in-process
  tui: default fullscreen
  viewMode: default verbose focus
  voice.mode: hold tap
  workflowSizeGuideline: unrestricted small medium large
  worktree.baseRef: fresh head
  worktree.bgIsolation: worktree none

required:
  fileSuggestion: type command
  statusLine: type command
  sandbox.credentials.files[]: path mode
  sandbox.credentials.envVars[]: name mode
  sandbox.credentials.awsPairs[]: accessKeyIdVar secretAccessKeyVar
  sandbox.ripgrep: command
  spinnerVerbs: mode verbs
  allowedChannelPlugins[]: marketplace plugin
  sshConfigs[]: id name sshHost

# A wrong value here is ignored alone, and the rest of the file applies.
lenient: >-
  additionalMarketplaces allowedMcpServers allowedProviders appendPlugins askUserQuestionTimeout autoCompactWindow
  bashOutputMaxChars crossSessionInbound deniedMcpServers desktopMcpServersListScope dialogExpiry editorMode effortLevel
  extraKnownMarketplaces footerLinksRegexes forceLoginGatewayUrl forceLoginMethod gatewayInternalNetworks
  keybindingFlavor managedMcpServers maxEffortLevel maxProseWidth modelPicker modelPricing modelSettings
  permissions.allow[] permissions.ask[] permissions.blockReadsExemptPaths permissions.deny[]
  permissions.workingDirectoriesAsGiven permissions.workingDirectoriesExclude pluginRedirects policyHelper
  preferredNotifChannel prependPlugins promptCacheTtl sandbox.bwrapPath sandbox.limits sandbox.socatPath spellcheck
  spinnerTipsOverride statusLine.refreshInterval strictPluginOnlyCustomization subagentPromptCacheTtl subagentStatusLine
  taskOutputMaxChars teammateMode theme ultracode viewMode vimInsertModeRemaps worktree.bgIsolation worktree.location
