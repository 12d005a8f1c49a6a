# Sinks for a tool's arguments, besides those of typescript_calls.yaml and typescript_effects.yaml. The format is that
# of python_sinks.yaml.

# Queries
- {of: ["*"], calls: [executeSql, executeQuery, executeStatement, runQuery, queryRaw], query: [query@0, query, sql, sqlText, statement]}
- {of: ["knex*", "?*knex*", "?*db*"], calls: [raw, whereRaw, orWhereRaw, havingRaw, orderByRaw, groupByRaw, joinRaw], query: [sql@0]}
- {calls: ["*.sql.raw", "*.sql.unsafe", "?*sql.unsafe", "sequelize.*literal", "mssql.*.batch"], query: [sql@0]}
- {of: ["@clickhouse/*", "@google-cloud/bigquery.*", "@google-cloud/spanner.*", "@influxdata/*", "jsforce.*", "cassandra-driver.*", "snowflake-sdk.*"], calls: [query, command, exec, execute, run, createQueryJob, collectRows, search], query: [query@0, sqlText]}
- {of: ["neo4j-driver.*"], calls: [run], query: [query@0]}
- {of: ["azure-kusto-data.*"], calls: [execute, executeQuery, executeMgmt], query: [query@1]}
- {calls: ["@aws-sdk/*.ExecuteStatementCommand", "@aws-sdk/*.StartQueryExecutionCommand", "@aws-sdk/*.StartQueryCommand"], query: [sql, Sql, Statement, QueryString, queryString]}

# Paths
- {of: [fs], calls: [rename, renameSync, copyFile, copyFileSync, cp, cpSync, copy, copySync, move, moveSync, symlink, symlinkSync, link, linkSync], path: [src@0, dest@1]}
- {of: [fs], calls: [outputJson, ensureFile, ensureFileSync, truncateSync, chown, chownSync], path: [path@0]}
- {calls: [rimraf, rimraf.rimraf, rimraf.sync, del.deleteAsync, "sharp().toFile", adm-zip, "adm-zip().extractAllTo", xlsx.readFile, "exceljs.*File", "*.saveAs"], path: [path@0]}
- {calls: ["*.setInputFiles", "puppeteer*.uploadFile"], path: [files@-1]}
- {of: ["playwright.*", "puppeteer*", "?*page"], calls: [screenshot, pdf], path: [path]}
- {calls: ["nodemailer.*.sendMail"], path: [attachments]}

# URLs
- {calls: [builtins.WebSocket, ws, ws.WebSocket, eventsource.EventSource, open, needle, got.stream, "langchain*WebBaseLoader"], url: [url@0]}
- {of: [axios, "axios.*", "?*axios*", "?*client", "?*http"], calls: [get, post, put, patch, delete, head, request], url: [baseURL]}

# Options
- {of: ["simple-git*", "?*git"], calls: [raw, diff, diffSummary, log, show, checkout, fetch, pull, push, clone, reset, revparse, merge, rebase, branch, tag, stash, grep], options: git}

# Expressions, templates and objects
- {calls: [safe-eval, node-eval, "vm2.*.run", "expr-eval.*evaluate", static-eval], expression: [code@0]}
- {calls: [ejs.render, ejs.compile, pug.render, pug.compile, nunjucks.renderString, lodash.template, dot.template, "eta.*.renderString"], template: [source@0]}
- {calls: [node-serialize.unserialize, funcster.deepDeserialize], object: [data@0]}
