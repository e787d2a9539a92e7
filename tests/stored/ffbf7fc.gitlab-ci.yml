test:
  rules:
    - if: $CI_MERGE_REQUEST_IID
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH   # these runs write the history
  script:
    - pip install -e '.[test]'
    - python3 -m venv /tmp/whyred && /tmp/whyred/bin/pip install -q "git+https://github.com/OWNER/whyred@v0"
      || exec env -u GITLAB_TOKEN pytest
    - |
      whyred() { /tmp/whyred/bin/whyred "$@"; }
      stored=$CI_API_V4_URL/projects/${CI_MERGE_REQUEST_PROJECT_ID:-$CI_PROJECT_ID}/packages/generic/whyred/1.0.0/history.json
      download() { curl -fsL -m 60 -u "gitlab-ci-token:$CI_JOB_TOKEN" --create-dirs -o "$1" -w '%{http_code}' "$stored"; }
      upload() { curl -fsS -m 60 -H "JOB-TOKEN: $CI_JOB_TOKEN" -T .whyred/history.json "$stored"; }
      download .whyred/history.json >/dev/null || true
    - whyred test --comment -- pytest || status=$?
    - |
      [ "${CI_COMMIT_BRANCH:-}" != "$CI_DEFAULT_BRANCH" ] || case $(download .whyred/stored.json) in
        200) whyred history merge .whyred/stored.json && upload ;;
        404) upload ;;
        *) false ;;
      esac || echo "The history was not stored."
    - exit "${status:-0}"
  artifacts:
    when: always
    expose_as: whyred
    paths: [.whyred/report.md]
    reports:
      codequality: .whyred/code-quality.json
