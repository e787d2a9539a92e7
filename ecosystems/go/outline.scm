; The captures are explained in query_outline.py, and those of the last section in go_outline.py.

; Definitions

((function_declaration name: (_) @name) @test
  (#match? @name "^(Test|Benchmark|Fuzz|Example)([^a-z]|$)")
  (#not-eq? @name "TestMain"))
((method_declaration name: (_) @name) @test
  (#match? @name "^Test[^a-z]"))
((function_declaration name: (_) @name) @hook
  (#any-of? @name "init" "TestMain"))
((method_declaration name: (_) @name) @hook
  (#match? @name "^((Setup|TearDown)(Suite|Test|SubTest)|(Before|After)Test)$"))
(function_declaration name: (_) @name) @function
(method_declaration name: (_) @name) @function
(type_spec name: (_) @name) @value
(type_alias name: (_) @name) @value
(const_spec . name: (_) @name) @value
(var_spec . name: (_) @name) @value
(comment) @prose

; Mentions

[(identifier) (type_identifier)] @uses
[(interpreted_string_literal_content) (raw_string_literal_content)] @string

; Facts

(call_expression function: (selector_expression field: (_) @call))
(go_statement) @fact.concurrent
((select_statement (communication_case) . (communication_case)) @fact.arrival_order)
(unary_expression operator: "<-") @fact.wait
((for_statement) @loop
  (#match? @loop "\\b(break|return)\\b"))
(go_statement) @callback
(call_expression
  function: (_) @_callee
  arguments: (argument_list (func_literal) @callback)
  (#not-match? @_callee "\\.Run$"))

(assignment_statement
  left: (expression_list
    [(identifier) @written
     (index_expression operand: (identifier) @written)
     (selector_expression operand: (identifier) @written)])
  (#not-eq? @written "_"))
(inc_statement (identifier) @written)
(parameter_declaration name: (_) @local)
(short_var_declaration left: (expression_list (identifier) @local))
(range_clause left: (expression_list (identifier) @local))
(statement_list (var_declaration (var_spec name: (_) @local)))

; A map's order matters to a loop that collects what it meets.
(for_statement
  (range_clause right: [(identifier) @iterated (selector_expression field: (_) @iterated)])
  body: (_) @_body
  (#match? @_body "append\\(|\\.Write|Fprint"))
(parameter_declaration name: (_) @unordered type: (map_type))
(field_declaration name: (_) @unordered type: (map_type))
(var_spec name: (_) @unordered type: (map_type))
(var_spec name: (_) @unordered value: (_) @_value
  (#match? @_value "^(make\\()?map\\["))
(short_var_declaration left: (expression_list . (identifier) @unordered) right: (_) @_value
  (#match? @_value "^(make\\()?map\\["))
((selector_expression operand: (identifier) @sorts)
  (#any-of? @sorts "sort" "slices"))

; Go's own

(import_spec name: (_)? @alias path: (_) @import)
(selector_expression operand: (identifier) @qualifier field: (_) @selected)
(selector_expression
  operand: [(selector_expression) (call_expression) (index_expression) (composite_literal)
            (parenthesized_expression) (type_assertion_expression) (slice_expression)]
  field: (_) @member)
(call_expression
  function: [(identifier) @callee (selector_expression operand: (_) @operand field: (_) @callee)])
(parameter_declaration name: (_) @tester type: (_) @_type
  (#match? @_type "^\\*?testing\\."))
(qualified_type package: (_) @qualifier name: (_) @selected)
(method_declaration receiver: (parameter_list (parameter_declaration type: (_) @receiver)))
((comment) @embed . (var_declaration (var_spec) @embedding)
  (#match? @embed "^//go:embed "))
