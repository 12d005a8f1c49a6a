# Sinks for a tool's arguments, besides those that `sql`, `file`, `url` and `runs` name in python_calls.yaml and
# python_effects.yaml. Calls and arguments are written as they are there, but every row that fits applies.
#
#   query, path, url       the arguments that are query text, that name a file, and that are requested
#   named_url              one that is requested if the tool's own name for it says that it is a URL
#   expression, template   those that a library evaluates, and renders
#   object                 those that it rebuilds objects from, which runs code
#   options                the program whose words the positional arguments are

# Queries. Any call with a name in `query_calls` is a sink too, when its text reads as one of `query_languages`.
- {of: ["*"], calls: [execute, executemany], query: [query, statement, operation, sql]}
- {of: ["*"], calls: [exec_driver_sql, execute_sql, execute_query, execute_string, execute_statement, copy_expert, fetchrow, fetchval, fetch_all, fetch_one, fetch_val, execute_fetchall, raw_sql, query_df, query_dataframe], query: [query@0, sql, statement, Statement, Sql]}
- {calls: [pandas.read_sql, pandas.read_sql_query, pandas.read_gbq, polars.read_database, "duckdb*.sql", "duckdb*.query", "pyspark.*.sql", "?*spark.sql", "snowflake.*.sql", "*.objects.raw"], query: [sql@0, query]}
- {of: ["google.cloud.bigquery*", "clickhouse*", "influxdb*", "pymysql.*", "databases.*", "langchain*.Neo4jGraph()", "redis*.graph()", "falkordb.*", "rdflib.*", "simple_salesforce.*"], calls: [query, query_all, query_and_wait, command, ro_query], query: [query@0]}
- {of: ["neo4j.*", "py2neo.*", "?*driver*.session()", "langchain*.SQLDatabase*"], calls: [run, run_no_throw], query: [query@0]}
- {of: ["azure.kusto.*"], calls: [execute, execute_query, execute_mgmt, execute_streaming_query], query: [query@1]}
- {of: ["azure.monitor.*"], calls: [query_workspace, query_resource], query: [query@1]}
- {calls: ["*.start_query_execution", "*.start_query", "*.query_items", "*.setQuery"], query: [QueryString, queryString, query@0]}
- {calls: ["lxml.*.xpath", "ldap3.*.search"], query: [search_filter, _path@0]}

# Paths
- {calls: [os.rename, os.replace, os.symlink, os.link, shutil.copy*, shutil.move, shutil.unpack_archive], path: [src@0, dst@1]}
- {of: ["pathlib.*", "anyio.Path*", "?*"], calls: [rename, symlink_to], path: [self, target@0]}
- {of: ["pathlib.*", "anyio.Path*"], calls: [touch, chmod, glob], path: [self]}
- {calls: [os.open, os.removedirs, os.truncate, aiofiles.os.remove, aiofiles.os.unlink, anyio.open_file, zipfile.ZipFile, numpy.load, numpy.save, "*.FileResponse", send2trash.send2trash, pandas.ExcelWriter, pandas.ExcelFile, pptx.Presentation, "markitdown.*.convert", "zipfile.ZipFile().write", "fastmcp.*.Image", "mcp.*.Image", sqlite3.connect], path: [path@0]}
- {calls: [urllib.request.urlretrieve, git.Repo.clone_from], path: [filename@1, to_path]}
- {calls: [git.Repo, git.Repo.init, joblib.load, torch.load, duckdb.connect, aiosqlite.connect, "soundfile.read", "soundfile.write", "librosa.load"], path: [path@0]}
- {calls: ["boto3.*.upload_file", "*.upload_from_filename", "*.download_to_filename", "googleapiclient.*.MediaFileUpload"], path: [filename@0, Filename]}
- {calls: ["boto3.*.download_file"], path: [Filename@2]}
- {calls: ["openpyxl.*.save", "cv2.imread", "cv2.imwrite", "*.save_screenshot", "*.extractall"], path: [filename@0]}
- {calls: ["playwright.*.screenshot", "playwright.*.pdf", "?*page.screenshot"], path: [path]}
- {calls: ["*.set_input_files"], path: [files@-1]}
- {calls: [pypandoc.convert_file], path: [source_file@0, outputfile]}
- {calls: [pypandoc.convert_text], path: [outputfile]}
- {calls: ["yagmail.*.send"], path: [attachments]}

# URLs
- {of: ["?*client", "?*session", "?*http", "curl_cffi*", "cloudscraper.*"], calls: [get, post, put, patch, delete, head], url: [url], named_url: [url@0]}
- {calls: ["urllib.request.build_opener().open", "curl_cffi*.get", "cloudscraper.*.get", websockets.connect, "crawl4ai.*.arun", "markitdown.*.convert_ur?", "langchain*.WebBaseLoader"], url: [url@0]}
- {of: ["httpx.*Client()"], calls: [build_request], url: [url@1]}

# Options
- {of: ["git.*.git", "git.Git()", "git.cmd.Git()", "?*.git", sh.git], calls: ["*"], options: git}
- {calls: ["git.*.iter_commits", "git.*.blame", "?*repo.iter_commits"], options: git}

# Expressions, templates and objects
- {of: [pandas, "pandas.*", "?*df", "?*df.*", "?*frame", numexpr], calls: [eval, query, evaluate], expression: [expr@0]}
- {calls: [jinja2.Template, "jinja2.Environment().from_string", "jinja2.environment.*.from_string", mako.template.Template, flask.render_template_string, tornado.template.Template], template: [source@0]}
- {of: [pickle, _pickle, dill, cloudpickle, marshal], calls: [loads], object: [data@0]}
- {calls: [jsonpickle.decode, yaml.unsafe_load, yaml.unsafe_load_all, yaml.load], object: [stream@0]}
