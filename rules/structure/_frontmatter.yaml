# Why keys are not read as frontmatter. A message completes "The frontmatter ...".
frontmatter.bare-cr: {message: has bare CR line ends and is not read, fix: Save the file with LF or CRLF.}
frontmatter.late-start: {message: does not start on the first line, fix: Remove what stands before the `---`.}
frontmatter.unclosed: {message: is never closed, fix: End the frontmatter with a `---` line.}
frontmatter.stray-fence: {message: ends at this `---`, fix: Remove or reword the `---`.}
frontmatter.early-fence: {message: ends at this `---`, fix: Remove the `---`.}
