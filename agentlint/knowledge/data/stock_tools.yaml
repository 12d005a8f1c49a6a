# The tools that ship with agent frameworks.

# `pinned_by` lists the constructor arguments that fix where a tool connects, so that the model cannot choose.
# `isolated` code runs at the provider, away from the application's files and with no network.
classes:
  inert: {can: [], kind: other}
  search: {can: [ingest], kind: web}
  fetch: {can: [ingest, egress], kind: web, pinned_by: [website_url, website, url]}
  browse: {can: [ingest, write, egress], kind: web}
  documents: {can: [read], kind: other}
  database: {can: [read, write], kind: other}
  read_files: {can: [read], kind: file}
  write_files: {can: [write], kind: file}
  read_messages: {can: [ingest, read], kind: message}
  draft: {can: [write], kind: message}
  send: {can: [write, egress], kind: message}
  workspace: {can: [ingest, read, write, egress], kind: other}
  shell: {can: [exec], kind: shell}
  isolated: {can: [exec], kind: other, isolated: true}

# Under each class: the Python name, then the name that the model sees where the framework fixes one.
# A package that starts with a family's root and an underscore belongs to it too, as `crewai_tools` does.
families:
  - roots: [agents]
    tools:
      inert:
        ImageGenerationTool: image_generation
        ToolSearchTool: tool_search
        ProgrammaticToolCallingTool: programmatic_tool_calling
      search: {WebSearchTool: web_search}
      documents: {FileSearchTool: file_search}
      read_files: {ViewImageTool: view_image}
      write_files: {ApplyPatchTool: apply_patch}
      workspace: {ComputerTool: computer}
      shell: {ShellTool: shell, LocalShellTool: local_shell, Shell: exec_command, codex_tool: codex}
      isolated: {CodeInterpreterTool: code_interpreter}
    toolkits:
      Filesystem: [ViewImageTool, ApplyPatchTool]
      Compaction: []
      Memory: []
      Skills: []

  - roots: [langchain, deepagents]
    tools:
      inert:
        Calculator: calculator
        HumanInputRun: human
        SleepTool: sleep
        QuerySQLCheckerTool: sql_db_query_checker
        OpenWeatherMapQueryRun: open_weather_map
        WolframAlphaQueryRun: wolfram_alpha
        NavigateBackTool: previous_webpage
        CurrentWebPageTool: current_webpage
      search:
        ArxivQueryRun: arxiv
        BingSearchResults: bing_search_results_json
        BingSearchRun: bing_search
        BraveSearch: brave_search
        DuckDuckGoSearch: duckduckgo-search
        SerpAPI: search
        DuckDuckGoSearchResults: duckduckgo_results_json
        DuckDuckGoSearchRun: duckduckgo_search
        ExaSearchResults:
        ExtractHyperlinksTool: extract_hyperlinks
        ExtractTextTool: extract_text
        GetElementsTool: get_elements
        GoogleSearchResults:
        GoogleSearchRun:
        GoogleSerperResults: google_serper_results_json
        GoogleSerperRun: google_serper
        PubmedQueryRun: pub_med
        RedditSearchRun: reddit_search
        SearchAPIResults: searchapi_results_json
        SearchAPIRun: searchapi
        SearxSearchResults: searx_search_results
        SearxSearchRun: searx_search
        StackExchangeTool: stack_exchange
        TavilyAnswer: tavily_answer
        TavilySearch: tavily_search
        TavilySearchResults: tavily_search_results_json
        WikidataQueryRun: Wikidata
        WikipediaQueryRun: wikipedia
        YahooFinanceNewsTool: yahoo_finance_news
        YouSearchTool: you_search
        YouTubeSearchTool: youtube_search
        # Classes whose `run` method is commonly wrapped in a `Tool`.
        DuckDuckGoSearchAPIWrapper:
        GoogleSearchAPIWrapper:
        GoogleSerperAPIWrapper:
        SerpAPIWrapper:
        WikipediaAPIWrapper:
      fetch:
        NavigateTool: navigate_browser
        RequestsGetTool: requests_get
        TavilyCrawl: tavily_crawl
        TavilyExtract: tavily_extract
        TavilyMap: tavily_map
      browse:
        ClickTool: click_element
        RequestsDeleteTool: requests_delete
        RequestsPatchTool: requests_patch
        RequestsPostTool: requests_post
        RequestsPutTool: requests_put
      documents:
        InfoSQLDatabaseTool: sql_db_schema
        ListSQLDatabaseTool: sql_db_list_tables
        SlackGetChannel: get_channelid_name_dict
        VectorStoreQATool:
        VectorStoreQAWithSourcesTool:
        create_retriever_tool:
      database: {QuerySQLDatabaseTool: sql_db_query, QuerySQLDataBaseTool: sql_db_query}
      read_files:
        FileSearchTool: file_search
        ListDirectoryTool: list_directory
        ReadFileTool: read_file
        glob_search:
        grep_search:
      write_files:
        CopyFileTool: copy_file
        DeleteFileTool: file_delete
        MoveFileTool: move_file
        WriteFileTool: write_file
      read_messages:
        GmailGetMessage: get_gmail_message
        GmailGetThread: get_gmail_thread
        GmailSearch: search_gmail
        O365SearchEmails: messages_search
        O365SearchEvents: events_search
        SlackGetMessage: get_messages
      draft: {GmailCreateDraft: create_gmail_draft, O365CreateDraftMessage: create_email_draft}
      send:
        GmailSendMessage: send_gmail_message
        O365SendEvent: send_event
        O365SendMessage: send_email
        SlackScheduleMessage: schedule_message
        SlackSendMessage: send_message
      workspace: {GitHubToolkit: , GitLabToolkit: , JiraToolkit: , ZapierToolkit: }
      shell:
        E2BDataAnalysisTool: e2b_data_analysis
        PythonAstREPLTool: python_repl_ast
        PythonREPL:
        PythonREPLTool: Python_REPL
        ShellTool: terminal
        ShellToolMiddleware: shell
    toolkits:
      FileManagementToolkit:
        [CopyFileTool, DeleteFileTool, FileSearchTool, MoveFileTool, ReadFileTool, WriteFileTool, ListDirectoryTool]
      FilesystemFileSearchMiddleware: [glob_search, grep_search]
      GmailToolkit: [GmailCreateDraft, GmailSendMessage, GmailSearch, GmailGetMessage, GmailGetThread]
      O365Toolkit: [O365SearchEvents, O365CreateDraftMessage, O365SearchEmails, O365SendEvent, O365SendMessage]
      PlayWrightBrowserToolkit:
        [ClickTool, NavigateTool, NavigateBackTool, ExtractTextTool, ExtractHyperlinksTool, GetElementsTool,
         CurrentWebPageTool]
      RequestsToolkit: [RequestsGetTool, RequestsPostTool, RequestsPatchTool, RequestsPutTool, RequestsDeleteTool]
      SlackToolkit: [SlackGetChannel, SlackGetMessage, SlackScheduleMessage, SlackSendMessage]
      SQLDatabaseToolkit: [QuerySQLDatabaseTool, InfoSQLDatabaseTool, ListSQLDatabaseTool, QuerySQLCheckerTool]
      # The names that `load_tools` takes.
      arxiv: [ArxivQueryRun]
      ddg-search: [DuckDuckGoSearchRun]
      google-serper: [GoogleSerperRun]
      human: [HumanInputRun]
      llm-math: []
      requests_all: [RequestsGetTool, RequestsPostTool, RequestsPatchTool, RequestsPutTool, RequestsDeleteTool]
      serpapi: [SerpAPIWrapper]
      terminal: [ShellTool]
      wikipedia: [WikipediaQueryRun]

  - roots: [crewai]
    tools:
      inert: [DallETool]
      search:
        [ArxivPaperTool, BraveSearchTool, BrightDataSearchTool, EXASearchTool, FirecrawlSearchTool, LinkupSearchTool,
         OxylabsAmazonSearchScraperTool, OxylabsGoogleSearchScraperTool, ParallelSearchTool, SerpApiGoogleSearchTool,
         SerpApiGoogleShoppingTool, SerperDevTool, SerplyJobSearchTool, SerplyNewsSearchTool, SerplyScholarSearchTool,
         SerplyWebSearchTool, TavilySearchTool, YoutubeChannelSearchTool, YoutubeVideoSearchTool]
      fetch:
        [BrightDataWebUnlockerTool, BrowserbaseLoadTool, CodeDocsSearchTool, FirecrawlCrawlWebsiteTool,
         FirecrawlScrapeWebsiteTool, HyperbrowserLoadTool, JinaScrapeWebsiteTool, OxylabsUniversalScraperTool,
         ScrapeElementFromWebsiteTool, ScrapegraphScrapeTool, ScrapeWebsiteTool, ScrapflyScrapeWebsiteTool,
         SeleniumScrapingTool, SerperScrapeWebsiteTool, SerplyWebpageToMarkdownTool, SpiderTool, TavilyExtractorTool,
         WebsiteSearchTool]
      browse: [ApifyActorsTool, MultiOnTool, StagehandTool]
      documents:
        [BedrockKBRetrieverTool, ContextualAIQueryTool, CouchbaseFTSVectorSearchTool, MongoDBVectorSearchTool,
         MySQLSearchTool, PGSearchTool, QdrantVectorSearchTool, RagTool, S3ReaderTool, SingleStoreSearchTool,
         WeaviateVectorSearchTool]
      database: [DatabricksQueryTool, NL2SQLTool, S3WriterTool, SnowflakeSearchTool]
      read_files:
        [CSVSearchTool, DirectoryReadTool, DirectorySearchTool, DOCXSearchTool, FileReadTool, JSONSearchTool,
         MDXSearchTool, OCRTool, PDFSearchTool, TXTSearchTool, VisionTool, XMLSearchTool]
      write_files: [FileCompressorTool, FileWriterTool, PDFTextWritingTool]
      read_messages: [GithubSearchTool]
      shell: [CodeInterpreterTool, E2BExecTool, E2BPythonTool]

  - roots: [google.adk]
    tools:
      inert:
        [ExampleTool, exit_loop, get_user_choice, google_maps_grounding, load_artifacts, request_input,
         transfer_to_agent]
      search: {GoogleSearchTool: google_search, enterprise_web_search: , google_search: }
      fetch: {UrlContextTool: url_context, load_web_page: , url_context: }
      documents:
        [DiscoveryEngineSearchTool, FilesRetrieval, LlamaIndexRetrieval, LoadMemoryTool, PreloadMemoryTool,
         VertexAiRagRetrieval, VertexAiSearchTool, load_memory, preload_memory,
         # These refuse writes unless their settings allow them.
         BigQueryToolset, BigtableToolset, SpannerToolset]
      database: [SpannerAdminToolset]
      read_files: [ReadFileTool]
      write_files: [EditFileTool, WriteFileTool]
      workspace:
        [CalendarToolset, ComputerUseToolset, DocsToolset, GmailToolset, PubSubToolset, SheetsToolset, SlidesToolset,
         YoutubeToolset]
      shell:
        ContainerCodeExecutor:
        EnvironmentToolset:
        ExecuteBashTool: execute_bash
        GkeCodeExecutor:
        UnsafeLocalCodeExecutor:
      isolated: [AgentEngineSandboxCodeExecutor, BuiltInCodeExecutor, VertexAiCodeExecutor, built_in_code_execution]
    toolkits:
      load_artifacts_tool: [load_artifacts]
      load_memory_tool: [load_memory]
      preload_memory_tool: [preload_memory]

  - roots: [pydantic_ai]
    tools:
      inert: {AdvisorTool: advisor, ImageGeneration: image_generation, ImageGenerationTool: image_generation}
      search:
        WebSearch: web_search
        WebSearchTool: web_search
        XSearch: x_search
        XSearchTool: x_search
        duckduckgo_search_tool: duckduckgo_search
        exa_answer_tool: exa_answer
        exa_search_tool: exa_search
        tavily_search_tool: tavily_search
      fetch:
        UrlContextTool: url_context
        WebFetch: web_fetch
        WebFetchTool: web_fetch
        exa_get_contents_tool: exa_get_contents
        web_fetch_tool: web_fetch
      documents: {FileSearchTool: file_search}
      database: {MemoryTool: memory}
      workspace: {ComputerTool: computer}
      shell: [Coder, Shell]
      isolated: {CodeExecutionTool: code_execution}

  # The providers' tools in the Vercel AI SDK, less their dates.
  - roots: [ai]
    tools:
      inert: [advisor, image_generation, tool_search, tool_search_bm, tool_search_regex]
      search: [google_search, web_search, web_search_preview, x_search]
      fetch: [url_context, web_fetch]
      documents: [file_search]
      database: [memory, text_editor]
      write_files: [apply_patch]
      workspace: [computer]
      shell: [bash, local_shell, shell]
      isolated: [code_execution, code_interpreter]

  - roots: [smolagents]
    tools:
      inert: {FinalAnswerTool: final_answer, UserInputTool: user_input, PythonInterpreterTool: python_interpreter, SpeechToTextTool: transcriber}
      search: {DuckDuckGoSearchTool: web_search, GoogleSearchTool: web_search, WebSearchTool: web_search, ApiWebSearchTool: web_search, WikipediaSearchTool: wikipedia_search}
      fetch: {VisitWebpageTool: visit_webpage}
      shell: {LocalPythonExecutor: python_interpreter}

  - roots: [autogen]
    tools:
      fetch: [HttpTool]
      browse: {MultimodalWebSurfer: web_surfer}
      documents: [AzureAISearchTool, GlobalSearchTool, LocalSearchTool]
      read_files: {FileSurfer: file_surfer}
      shell: {LocalCommandLineCodeExecutor: code_executor}
      isolated: {DockerCommandLineCodeExecutor: code_executor}

  - roots: [llama_index]
    tools:
      search: [ArxivToolSpec, BraveSearchToolSpec, DuckDuckGoSearchToolSpec, ExaToolSpec, GoogleSearchToolSpec, TavilyToolSpec, WikipediaToolSpec, YahooFinanceToolSpec]
      browse: [PlaywrightToolSpec, RequestsToolSpec]
      documents: [QueryEngineTool, RetrieverTool]
      database: [DatabaseToolSpec]
      workspace: [GmailToolSpec, SlackToolSpec]
      shell: {CodeInterpreterToolSpec: code_interpreter}

  # The tools that OpenAI's and Google's APIs run or define themselves.
  - roots: [hosted]
    tools:
      inert: [image_generation, tool_search]
      search: [web_search, web_search_preview, google_search, google_search_retrieval, google_maps]
      fetch: [url_context]
      documents: [file_search]
      write_files: [apply_patch]
      workspace: [computer, computer_use, computer_use_preview]
      shell: [local_shell, shell]
      isolated: [code_interpreter, code_execution]

  # The `type` of a Messages API tool, less its date.
  - roots: [anthropic]
    tools:
      inert: [tool_search_tool_bm25, tool_search_tool_regex]
      search: [web_search]
      fetch: [web_fetch]
      database: [memory, text_editor]
      workspace: [computer]
      shell: [bash]
      isolated: [code_execution]
