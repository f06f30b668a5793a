# Writes OUTPUT, a source that holds the page's files in FOLDER, or else nothing.
foreach(file index.html arena.js arena.css)
  set(text "")
  if(FOLDER)
    file(READ ${FOLDER}/${file} text)
  endif()
  string(APPEND files "R\"riposte_page(${text})riposte_page\"sv,\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"arena/page.hpp\"

riposte::viewer::Page riposte::viewer::page() {
  using std::literals::operator\"\"sv;
  return {${files}};
}
")
