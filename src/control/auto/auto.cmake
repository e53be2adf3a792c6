target_sources(vernier PRIVATE
  control/auto/api.cpp
  control/auto/candidates.cpp
  control/auto/chooser.cpp
  control/auto/race.cpp
  control/auto/rules.cpp
  control/auto/saved.cpp
  control/auto/search.cpp)

set(rules_file ${CMAKE_CURRENT_LIST_DIR}/auto_rules.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${rules_file})
file(READ ${rules_file} rules)

# Appends one of the file's arrays to `rules_code`, as C++. The fields are in their struct's order.
function(vernier_rules_array key declaration)
  string(APPEND rules_code "constexpr ${declaration}[] = {\n")
  string(JSON rows GET "${rules}" ${key})
  string(JSON count LENGTH "${rows}")
  math(EXPR last "${count} - 1")
  foreach(index RANGE ${last})
    string(JSON row GET "${rows}" ${index})
    set(fields "")
    foreach(field IN LISTS ARGN)
      string(JSON type ERROR_VARIABLE absent TYPE "${row}" ${field})
      if(NOT absent)
        string(JSON value GET "${row}" ${field})
        if(type STREQUAL "STRING")
          set(value "\"${value}\"")
        elseif(type STREQUAL "BOOLEAN")
          string(REPLACE ON true value ${value})
          string(REPLACE OFF false value ${value})
        endif()
        list(APPEND fields ".${field} = ${value}")
      endif()
    endforeach()
    list(LENGTH fields known)
    string(JSON given LENGTH "${row}")
    if(NOT known EQUAL given)
      message(FATAL_ERROR "${rules_file}: this row of \"${key}\" has a field other than ${ARGN}: ${row}")
    endif()
    list(JOIN fields ", " fields)
    string(APPEND rules_code "    {${fields}},\n")
  endforeach()
  set(rules_code "${rules_code}};\n" PARENT_SCOPE)
endfunction()

string(JSON rules_version GET "${rules}" version)
string(MD5 rules_digest "${rules}")
set(rules_code "static_assert(${rules_version} == kFormatVersion);\nconstexpr std::string_view kDigest = \"${rules_digest}\";\n")
vernier_rules_array(ladder "Rung kLadder" upscaler passes single_pass_up_to)
vernier_rules_array(costs "Cost kCosts" table upscaler single_pass display render hdr sharpen int8 fp16 fp32)
vernier_rules_array(classes "GpuClass kClasses" name table stage other_stage fetch)
vernier_rules_array(gpus "GpuRule kGpus" word from to gpu_class speed cores fp16)
file(CONFIGURE OUTPUT generated/auto_rules.inc CONTENT "${rules_code}")

if(VERNIER_INSTALL)
  install(FILES ${rules_file} DESTINATION ${CMAKE_INSTALL_DATADIR}/vernier COMPONENT library)
endif()
